package dev.weft.engine.domain;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.Limit;
import dev.weft.engine.files.SharedList;
import dev.weft.spi.AddressTable;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.Settings;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A table of addresses. A new one takes the lowest number that is free. */
final class AddressVectorHandle implements AddressVector, AddressTable {
    private static final int MOST_RESERVED = 1_000_000;

    private final DomainHandle domain;
    private final boolean disconnects;
    private final List<@Nullable Address> addresses;
    private final Map<Address, Integer> numbers;
    private final Map<Long, Address> withSecrets = new HashMap<>();
    private final BitSet freed = new BitSet();

    /** What other processes read, or what this one does. */
    private @Nullable SharedList shared;

    private final boolean readOnly;

    AddressVectorHandle(DomainHandle domain, @Nullable SharedList shared) {
        Settings settings = domain.supply().settings();
        this.shared = shared;
        readOnly = shared != null && !shared.isWritable();
        this.domain = domain;
        disconnects = settings.get(DomainParameters.REMOVE_CLEANUP);
        int expected = Math.clamp(settings.get(DomainParameters.UNIVERSE_SIZE), 0, MOST_RESERVED);
        addresses = new ArrayList<>(expected);
        numbers = HashMap.newHashMap(expected);
    }

    @Override
    public long insert(Address address) {
        Address canonical = domain.canonical(address); // outside the gate, since it may look up a name
        return call(() -> {
            if (readOnly) {
                throw new IllegalStateException("only the maker of a shared address vector inserts into it");
            }
            int number = numbers.computeIfAbsent(canonical.withoutSecret(), this::place);
            if (!canonical.secret().isEmpty()) {
                withSecrets.put((long) number, canonical); // a peer that was restarted has a new one
            }
            domain.usersOf(this).forEach(endpoint -> endpoint.driver().meet(number));
            return number;
        });
    }

    @Override
    public void remove(long peer) {
        call(() -> {
            if (shared != null) {
                throw new UnsupportedOperationException("no peer can be removed from a shared address vector");
            }
            Address address = plainAddressOf(peer);
            domain.usersOf(this).forEach(endpoint -> endpoint.forget(peer, disconnects));
            addresses.set((int) peer, null);
            withSecrets.remove(peer);
            freed.set((int) peer);
            return requireNonNull(numbers.remove(address));
        });
    }

    @Override
    public Address lookup(long peer) {
        return call(() -> wholeAddressOf(peer));
    }

    @Override
    public void close() {
        domain.gate().visit(() -> {
            domain.release(this, "address vector");
            stopSharing();
        });
    }

    /** Called inside the gate. */
    void introduceTo(EndpointDriver driver) {
        numbers.values().forEach(driver::meet);
    }

    /** Called inside the gate. */
    void stopSharing() {
        if (shared != null) {
            shared.close();
            shared = null;
        }
    }

    @Override
    public Address addressOf(long peer) {
        long index = peer >> Integer.SIZE;
        if (index <= 0 || index >= domain.offer().limits().get(Limit.MOST_RECEIVE_CONTEXTS)) {
            return plainAddressOf(peer);
        }
        return domain.source().contextAddress(plainAddressOf(Integer.toUnsignedLong((int) peer)), (int) index);
    }

    @Override
    public Address wholeAddressOf(long peer) {
        return withSecrets.getOrDefault(peer, addressOf(peer));
    }

    private Address plainAddressOf(long peer) {
        if (peer >= addresses.size()) {
            catchUp();
        }
        Address address = peer < 0 || peer >= addresses.size() ? null : addresses.get((int) peer);
        if (address == null) {
            throw new IllegalArgumentException(
                    "there is no peer " + peer + " in an address vector of " + numbers.size());
        }
        return address;
    }

    @Override
    public long numberOf(Address address) {
        if (readOnly && !numbers.containsKey(address)) {
            catchUp();
        }
        Integer number = numbers.get(address);
        return number == null ? UNKNOWN : number;
    }

    private void catchUp() {
        if (readOnly && shared != null) {
            shared.readMore().forEach(line -> numbers.computeIfAbsent(new Address(line), this::place));
        }
    }

    private int place(Address address) {
        if (shared != null && !readOnly) {
            shared.append(address.text());
        }
        int number = freed.nextSetBit(0);
        if (number < 0) {
            addresses.add(address);
            return addresses.size() - 1;
        }
        freed.clear(number);
        addresses.set(number, address);
        return number;
    }

    private <T> T call(Supplier<T> action) {
        return domain.gate().call(() -> {
            domain.checkOwns(this, "address vector");
            return action.get();
        });
    }
}
