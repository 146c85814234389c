package mpi;

/** The kinds of element that operations compute on. */
enum Basic {
    BYTE(1),
    CHAR(2),
    SHORT(2),
    BOOLEAN(1),
    INT(4),
    LONG(8),
    FLOAT(4),
    DOUBLE(8),
    PACKED(1),
    FLOAT_COMPLEX(8),
    DOUBLE_COMPLEX(16),
    INT2(8),
    SHORT_INT(6),
    LONG_INT(12),
    FLOAT_INT(8),
    DOUBLE_INT(12);

    /** Bytes in a message, where pairs have no padding. */
    final int size;

    Basic(int size) {
        this.size = size;
    }
}
