package dev.weft.ucx;

import dev.weft.engine.Slab;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * What UCX's callbacks have left during one call of progress: records at multiples of 8 bytes.
 *
 * <pre>
 * a frame:    length | its bytes
 * a failure:  -1     | ucp_ep_h | ucs_status_t
 * </pre>
 */
final class Inbox {
    /** Who gets the records. */
    interface Reader {
        /** The bytes are good only during this call. */
        void onFrame(Slab bytes, int at, int length);

        void onFailure(long endpoint, int status);
    }

    // struct inbox
    private static final int USED = 0;
    private static final int CAPACITY = 8;
    private static final int BYTES = 16;
    private static final int STRUCT_BYTES = 32;

    private final Slab struct = new Slab(Arena.ofAuto().allocate(STRUCT_BYTES, Long.BYTES));
    private Slab records = new Slab(MemorySegment.NULL);
    private long capacity;

    /** A field, so that no record is read twice if a reader throws. */
    private int next;

    static int recordLength(int frameLength) {
        return Long.BYTES + ((frameLength + 7) & ~7);
    }

    long address() {
        return struct.segment().address();
    }

    boolean isEmpty() {
        return struct.get(USED) == 0;
    }

    int drain(Reader reader) {
        int count = 0;
        while (next < struct.get(USED)) {
            if (struct.get(CAPACITY) != capacity) {
                follow();
            }
            Slab bytes = records;
            int at = next + Long.BYTES;
            int length = (int) bytes.get(next);
            if (length >= 0) {
                next += recordLength(length);
                reader.onFrame(bytes, at, length);
            } else {
                next += recordLength(2 * Long.BYTES);
                reader.onFailure(bytes.get(at), (int) bytes.get(at + Long.BYTES));
            }
            count++;
        }
        next = 0;
        struct.set(USED, 0);
        return count;
    }

    void free() {
        records = new Slab(MemorySegment.NULL);
        UcxFragment.free(struct.segment());
    }

    @SuppressWarnings("restricted")
    private void follow() {
        capacity = struct.get(CAPACITY);
        records = new Slab(MemorySegment.ofAddress(struct.get(BYTES)).reinterpret(capacity));
    }
}
