package dev.weft.rxd;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.engine.Pool;
import dev.weft.spi.AddressTable;
import dev.weft.spi.EndpointDriver;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The core's address vector: the addresses that the layer is talking to, whether or not the program knows them. */
final class Directory implements AddressTable {
    static final class Entry {
        final int number;

        @Nullable
        Address address;

        @Nullable
        Link link;

        Entry(int number) {
            this.number = number;
        }
    }

    private final Pool<Entry> entries = new Pool<>(Entry::new);
    private final Map<Address, Entry> byAddress = new HashMap<>();

    /** These may have no link. They keep their numbers until no datagram that has arrived bears one. */
    private final ArrayDeque<Entry> vacated = new ArrayDeque<>();

    Entry numbered(long number) {
        return entries.get((int) number);
    }

    Entry at(Address address) {
        Entry entry = byAddress.get(address);
        if (entry == null) {
            entry = entries.take();
            entry.address = address;
            byAddress.put(address, entry);
            vacated.add(entry);
        }
        return entry;
    }

    void vacate(Entry entry) {
        entry.link = null;
        vacated.add(entry);
    }

    /** Frees the numbers that have no link. */
    void sweep(EndpointDriver core) {
        for (Entry entry; (entry = vacated.poll()) != null; ) {
            if (entry.link == null && entry.address != null) {
                core.forget(entry.number, true);
                byAddress.remove(entry.address);
                entry.address = null;
                entries.give(entry.number);
            }
        }
    }

    int size() {
        return entries.inUse();
    }

    /** Visits each link. The action may end it. */
    void forEachLink(Consumer<Link> action) {
        for (int number = 0; number < entries.size(); number++) {
            Link link = entries.get(number).link;
            if (link != null) {
                action.accept(link);
            }
        }
    }

    @Override
    public Address addressOf(long peer) {
        return requireNonNull(numbered(peer).address);
    }

    @Override
    public long numberOf(Address address) {
        Entry entry = byAddress.get(address);
        return entry == null ? AddressVector.UNKNOWN : entry.number;
    }
}
