package dev.weft.libfabric;

/**
 * Address space behind every receive of a domain, for what does not fit. So the library never has to cut a message, at
 * which shm spins for ever and tcp loses the length. Nobody reads it, and it has pages only until a cut is reported.
 */
final class Overflow {
    final long address;
    final long size;

    Overflow(long size) {
        this.size = size;
        address = Pages.reserve(size);
    }

    void clear() {
        Pages.discard(address, size);
    }

    void free() {
        Pages.unmap(address, size);
    }
}
