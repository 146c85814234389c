package dev.weft.engine.domain;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.spi.AddressTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A table of addresses in the order of their insertion. */
final class AddressVectorHandle implements AddressVector, AddressTable {
    private final DomainHandle domain;
    private final List<Address> addresses = new ArrayList<>();
    private final Map<Address, Integer> numbers = new HashMap<>();

    AddressVectorHandle(DomainHandle domain) {
        this.domain = domain;
    }

    @Override
    public long insert(Address address) {
        Address canonical = domain.provider().canonical(address); // outside the gate, since it may look up a name
        return domain.gate().call(() -> {
            domain.checkOwns(this, "address vector");
            return numbers.computeIfAbsent(canonical, _ -> {
                addresses.add(canonical);
                return addresses.size() - 1;
            });
        });
    }

    @Override
    public Address lookup(long peer) {
        return domain.gate().call(() -> {
            domain.checkOwns(this, "address vector");
            return addressOf(peer);
        });
    }

    @Override
    public void close() {
        domain.gate().visit(() -> domain.release(this, "address vector"));
    }

    @Override
    public Address addressOf(long peer) {
        if (peer < 0 || peer >= addresses.size()) {
            throw new IllegalArgumentException(
                    "there is no peer " + peer + " in an address vector of " + addresses.size());
        }
        return addresses.get((int) peer);
    }

    @Override
    public long numberOf(Address address) {
        Integer number = numbers.get(address);
        return number == null ? UNKNOWN : number;
    }
}
