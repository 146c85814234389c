package dev.weft.link;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.spi.AddressTable;
import dev.weft.spi.CompletionSink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The address vector and the completion queue of a path. They stay empty unless its provider implements endpoints whole;
 * see {@link DriverTransport}.
 */
final class Postbox implements AddressTable, CompletionSink {
    /** Hears of each operation's end. It must not call the driver. */
    interface Listener {
        void ended(long context, boolean received, long length, @Nullable FabricException error);
    }

    private final List<Address> addresses = new ArrayList<>();
    private final Map<Address, Integer> numbers = new HashMap<>();
    private @Nullable Listener listener;

    void reportTo(Listener listener) {
        this.listener = listener;
    }

    long insert(Address address) {
        return numbers.computeIfAbsent(address, _ -> {
            addresses.add(address);
            return addresses.size() - 1;
        });
    }

    @Override
    public Address addressOf(long peer) {
        return addresses.get(Math.toIntExact(peer));
    }

    @Override
    public long numberOf(Address address) {
        Integer number = numbers.get(address);
        return number == null ? AddressVector.UNKNOWN : number;
    }

    @Override
    public void add(long context, long flags, long length, long tag, long data, long peer) {
        add(context, flags, length, tag, data, peer, 0, length, null, null);
    }

    @Override
    public void add(
            long context,
            long flags,
            long length,
            long tag,
            long data,
            long peer,
            long offset,
            long messageLength,
            @Nullable Address unknownSource,
            @Nullable FabricException error) {
        if (listener != null) {
            listener.ended(context, (flags & Flags.RECEIVE) != 0, length, error);
        }
    }

    @Override
    public boolean hasRoom() {
        return true;
    }
}
