package dev.weft.libfabric;

import dev.weft.api.Address;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.libfabric.Abi.FiOpsCm;
import dev.weft.libfabric.Abi.FiOpsFabric;
import dev.weft.libfabric.Abi.FiOpsMr;
import dev.weft.libfabric.Abi.FidDomain;
import dev.weft.libfabric.Abi.FidEp;
import dev.weft.libfabric.Abi.FidFabric;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The library's fabric and domain behind one of Weft's domains. They last while anything in them is open. */
final class NativeDomain {
    final Library library;
    final Query query;
    final Info info;

    /** The {@code fi_info} that it was opened from. */
    final long description;

    /** The open endpoints, the oldest first. */
    final List<Port> ports = new ArrayList<>();

    /** Null where the provider cuts messages soundly. */
    @Nullable
    Overflow overflow;

    private final Consumer<NativeDomain> onClose;
    private long fabric;
    private long domain;
    private long localKeys;

    /** Atomic, since a port that has lingered is closed outside the gate. The first is whoever made it. */
    private final AtomicInteger users = new AtomicInteger(1);

    NativeDomain(Library library, Query query, Consumer<NativeDomain> onClose) {
        this.library = library;
        this.query = query;
        this.onClose = onClose;
        description = query.first(library);
        info = Info.read(library, description);
        try {
            overflow = Defects.cutsBadly(info) ? new Overflow(info.messageSize()) : null;
            fabric = library.guarded(() -> library.openFabric(description));
            domain = library.guarded(
                    () -> library.open("fi_domain", fabric, FidFabric.OPS, FiOpsFabric.DOMAIN, description));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    void retain() {
        users.incrementAndGet();
    }

    /** Returns false if the last user has just let go. */
    boolean tryRetain() {
        return users.getAndUpdate(count -> count == 0 ? 0 : count + 1) != 0;
    }

    void release() {
        if (users.decrementAndGet() == 0) {
            onClose.accept(this);
            close();
        }
    }

    long openInDomain(String call, int entry, long argument) {
        return library.open(call, domain, FidDomain.OPS, entry, argument);
    }

    long openInFabric(String call, int entry, long argument) {
        return library.open(call, fabric, FidFabric.OPS, entry, argument);
    }

    /** Registers memory that only this side's operations use. */
    long registerLocal(long address, long length, long endpoint) {
        return register(address, length, Fi.SEND | Fi.RECV | Fi.READ | Fi.WRITE, ++localKeys, endpoint);
    }

    /** Returns the {@code fid_mr}. The key is only a wish, and the endpoint counts only where regions belong to one. */
    long register(long address, long length, long access, long key, long endpoint) {
        long region = library.open(
                "fi_mr_reg",
                out -> Raw.call(
                        Raw.method(domain, FidDomain.MR, FiOpsMr.REG),
                        domain,
                        address,
                        length,
                        access,
                        0,
                        key,
                        0,
                        out,
                        0));
        try {
            if (info.needs(Fi.MR_ENDPOINT)) {
                library.bind(region, endpoint, 0);
                library.enable(region);
            }
            return region;
        } catch (RuntimeException e) {
            library.close(region);
            throw e;
        }
    }

    Scalable scalableAt(Address address) {
        for (Port port : ports) {
            if (port.scalable != null && port.address().equals(address)) {
                return port.scalable;
            }
        }
        throw new FabricException(
                ErrorCode.PROVIDER_GONE, "the provider changed while " + address + " was being opened");
    }

    /** The address of an endpoint or a passive one. */
    Address nameOf(long endpoint) {
        try (Scratch scratch = new Scratch()) {
            long name = scratch.structure();
            long length = scratch.structure();
            Raw.set(length, Names.LONGEST);
            library.check(
                    Raw.call(Raw.method(endpoint, FidEp.CM, FiOpsCm.GETNAME), endpoint, name, length), "fi_getname");
            return Names.decode(info.format(), Raw.bytes(name, Math.min(Names.LONGEST, Raw.get(length))));
        }
    }

    private void close() {
        if (library.close(domain)) {
            library.close(fabric);
            if (overflow != null) {
                overflow.free();
            }
        }
        library.free(description);
    }
}
