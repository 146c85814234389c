package dev.weft.shm;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.engine.Outbound;
import dev.weft.engine.Slab;

/**
 * What a {@link Frame#REQUEST} asks, as a private copy that the sender cannot change after it is checked.
 *
 * <pre>
 *  0  address     8  extent     16  kind (8 bits), atomic operation (8), atomic type (8), whether it fetches (8)
 * </pre>
 *
 * The kind of a message asks only for an answer, which shows that the messages before it have been delivered.
 */
final class Request {
    static final int LENGTH = 3 * Long.BYTES;

    private static final Outbound.Kind[] KINDS = Outbound.Kind.values();
    private static final AtomicOperation[] OPERATIONS = AtomicOperation.values();
    private static final AtomicType[] TYPES = AtomicType.values();

    long address;
    long extent;
    Outbound.Kind kind = Outbound.Kind.MESSAGE;
    AtomicOperation operation = AtomicOperation.READ;
    AtomicType type = AtomicType.INT8;
    boolean fetches;

    @SuppressWarnings("EnumOrdinal") // the ordinals are libfabric's numbers, and fixed
    static void write(Slab file, int at, Outbound operation) {
        long what = operation.kind().ordinal() | (operation.result() == null ? 0 : 1 << 24);
        if (operation.kind() == Outbound.Kind.ATOMIC) {
            what |= operation.atomicOperation().ordinal() << 8
                    | operation.atomicType().ordinal() << 16;
        }
        file.set(at, operation.address());
        file.set(at + 8, operation.extent());
        file.set(at + 16, what);
    }

    void read(Slab file, int at) {
        address = file.get(at);
        extent = file.get(at + 8);
        int what = (int) file.get(at + 16);
        kind = pick(KINDS, what);
        operation = pick(OPERATIONS, what >> 8);
        type = pick(TYPES, what >> 16);
        fetches = what >> 24 != 0;
    }

    private static <T> T pick(T[] all, int bits) {
        if ((bits & 0xFF) >= all.length) {
            throw Frame.violation("its ring holds a malformed frame, with a request of an unknown kind");
        }
        return all[bits & 0xFF];
    }
}
