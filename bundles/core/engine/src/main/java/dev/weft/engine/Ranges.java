package dev.weft.engine;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;

/** The parts of regions that one request of a peer names. A transport fills one and reuses it. */
public final class Ranges {
    /** As in C libfabric's protocols. */
    public static final int MOST = 4;

    final long[] addresses = new long[MOST];
    final long[] lengths = new long[MOST];
    final long[] keys = new long[MOST];
    int count;
    private long total;

    public Ranges clear() {
        count = 0;
        total = 0;
        return this;
    }

    /** Throws {@link FabricException} with {@link ErrorCode#PROTOCOL} if there are too many, or the total overflows. */
    public Ranges add(long address, long length, long key) {
        if (count == MOST || length < 0 || total + length < 0) {
            throw new FabricException(
                    ErrorCode.PROTOCOL, "range " + (count + 1) + " of a request has the length " + length);
        }
        addresses[count] = address;
        lengths[count] = length;
        keys[count++] = key;
        total += length;
        return this;
    }

    public long total() {
        return total;
    }
}
