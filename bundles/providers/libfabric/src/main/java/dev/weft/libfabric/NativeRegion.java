package dev.weft.libfabric;

import dev.weft.api.Flags;
import dev.weft.api.RegionOptions;
import dev.weft.libfabric.Abi.FidMr;
import dev.weft.spi.Enrolment;
import java.lang.foreign.MemorySegment;
import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;

/** A program's memory that the library, or its hardware, lets peers reach. */
final class NativeRegion implements Enrolment {
    private static final SecureRandom KEYS = new SecureRandom();

    private final NativeDomain domain;
    private final @Nullable Port owner;
    private final Hold hold;
    private final long key;
    private final long address;
    private long region;

    NativeRegion(NativeDomain domain, MemorySegment memory, RegionOptions options) {
        Info info = domain.info;
        if (options.key().isPresent()) {
            throw new UnsupportedOperationException("libfabric would serve a picked key to any stranger who guesses it;"
                    + " leave the key out, and tell peers MemoryRegion.key()");
        } else if (info.needs(Fi.MR_ENDPOINT) && domain.ports.isEmpty()) {
            throw new IllegalStateException(
                    "a region of " + info.provider() + " belongs to an endpoint; open one first");
        }
        this.domain = domain;
        owner = info.needs(Fi.MR_ENDPOINT) ? domain.ports.getFirst() : null;
        long access = ((options.rights() & Flags.REMOTE_READ) != 0 ? Fi.REMOTE_READ : 0)
                | ((options.rights() & Flags.REMOTE_WRITE) != 0 ? Fi.REMOTE_WRITE : 0);
        long wish = KEYS.nextLong() >>> (Long.SIZE - Byte.SIZE * info.keySize());
        hold = new Hold(memory);
        try {
            region = domain.register(
                    memory.address(), memory.byteSize(), access, wish, owner == null ? 0 : owner.receiver);
        } catch (RuntimeException e) {
            hold.release();
            throw e;
        }
        key = Raw.get(region + FidMr.KEY);
        address = info.needs(Fi.MR_VIRT_ADDR) ? memory.address() : 0;
        domain.retain();
        if (owner != null) {
            owner.regions.add(this);
        }
    }

    @Override
    public long key() {
        return key;
    }

    @Override
    public long address() {
        return address;
    }

    @Override
    public void close() {
        if (region != 0) {
            if (domain.library.close(region)) {
                hold.release();
            }
            region = 0;
            if (owner != null) {
                owner.regions.remove(this);
            }
            domain.release();
        }
    }
}
