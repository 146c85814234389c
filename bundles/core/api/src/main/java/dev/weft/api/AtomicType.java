package dev.weft.api;

/** The elements of an atomic, in the host's byte order. The ordinals are libfabric's numbers. */
public enum AtomicType {
    INT8(1),
    UINT8(1),
    INT16(2),
    UINT16(2),
    INT32(4),
    UINT32(4),
    INT64(8),
    UINT64(8),
    FLOAT(4),
    DOUBLE(8);

    private final int size;

    AtomicType(int size) {
        this.size = size;
    }

    public int size() {
        return size;
    }

    public boolean isFloating() {
        return this == FLOAT || this == DOUBLE;
    }

    public boolean isUnsigned() {
        return this == UINT8 || this == UINT16 || this == UINT32 || this == UINT64;
    }
}
