package dev.weft.libfabric;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;

/** Private memory straight from the kernel, which costs nothing until it is touched. */
final class Pages {
    private static final long MMAP = Raw.libc("mmap");
    private static final long MUNMAP = Raw.libc("munmap");
    private static final long MADVISE = Raw.libc("madvise");
    private static final int READ_WRITE = 3;
    private static final int PRIVATE_ANONYMOUS = 0x22;
    private static final int FIXED = 0x10;
    private static final int UNRESERVED = 0x4000;
    private static final int NOT_NEEDED = 4;

    private Pages() {}

    static long map(long size) {
        return map(size, PRIVATE_ANONYMOUS);
    }

    /** The same for pages of which most will never be touched. */
    static long reserve(long size) {
        return map(size, PRIVATE_ANONYMOUS | UNRESERVED);
    }

    static void discard(long address, long size) {
        Raw.call(MADVISE, address, size, NOT_NEEDED);
    }

    /** Frees the pages and keeps their addresses from being used again, so that any copy to or from them fails. */
    static void seal(long address, long size) {
        Raw.call(MMAP, address, size, 0, PRIVATE_ANONYMOUS | FIXED | UNRESERVED, -1, 0);
    }

    static void unmap(long address, long size) {
        Raw.call(MUNMAP, address, size, 0);
    }

    private static long map(long size, int flags) {
        long address = Raw.call(MMAP, 0, size, READ_WRITE, flags, -1, 0);
        if (address == -1) {
            throw new FabricException(ErrorCode.NO_MEMORY, "cannot map " + size + " bytes for libfabric to use");
        }
        return address;
    }
}
