package dev.weft.link;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Flags;
import dev.weft.engine.Outbound;
import dev.weft.engine.Slab;
import java.util.List;

/**
 * The head of a {@link Wire#REQUEST} frame. One is reused.
 *
 * <pre>
 *  0  kind (8 bits), flags (8), atomic operation (8), atomic type (8), id of bytes that are to be fetched (32)
 *  8  completion data
 * 16  length of the message, or of the range in the region
 * 24  address in the region
 * </pre>
 */
final class Request {
    static final int LENGTH = 32;

    private static final int HAS_DATA = 1;
    private static final int WANTS_ANSWER = 2;
    private static final int WANTS_RESULT = 4;

    // The wire has the ordinals of these three.
    private static final List<Outbound.Kind> KINDS = List.of(Outbound.Kind.values());
    private static final List<AtomicOperation> OPERATIONS = List.of(AtomicOperation.values());
    private static final List<AtomicType> TYPES = List.of(AtomicType.values());

    private long word;
    long data;
    long length;
    long address;

    /** Whether it can go as a {@link Wire#MESSAGE}. */
    static boolean isPlain(Outbound operation) {
        return operation.kind() == Outbound.Kind.MESSAGE
                && (operation.flags() & Flags.DATA) == 0
                && !operation.needsAcknowledgement()
                && !isLong(operation);
    }

    static boolean isLong(Outbound operation) {
        return operation.length() > Wire.LONGEST_EAGER;
    }

    /** A long message needs none, since its pieces are acknowledged. */
    static boolean wantsAnswer(Outbound operation) {
        return operation.kind() != Outbound.Kind.MESSAGE || (operation.needsAcknowledgement() && !isLong(operation));
    }

    static void write(Slab to, int at, Outbound operation, int id) {
        long flags = ((operation.flags() & Flags.DATA) != 0 ? HAS_DATA : 0)
                | (wantsAnswer(operation) ? WANTS_ANSWER : 0)
                | (operation.result() != null ? WANTS_RESULT : 0);
        long atomic = operation.kind() == Outbound.Kind.ATOMIC
                ? (long) OPERATIONS.indexOf(operation.atomicOperation()) << 8 | TYPES.indexOf(operation.atomicType())
                : 0;
        to.set(at, (long) KINDS.indexOf(operation.kind()) << 56 | flags << 48 | atomic << 32 | id);
        to.set(at + 8, operation.data());
        to.set(at + 16, operation.extent());
        to.set(at + 24, operation.address());
    }

    void read(Slab from, int at, int frameLength) {
        if (frameLength < LENGTH) {
            throw Wire.violation("a request has only " + frameLength + " bytes");
        }
        word = from.get(at);
        data = from.get(at + 8);
        length = from.get(at + 16);
        address = from.get(at + 24);
        if (length < 0 || frameLength - LENGTH != bytesWithIt()) {
            throw Wire.violation("a request for " + length + " bytes comes with " + (frameLength - LENGTH));
        }
    }

    Outbound.Kind kind() {
        return field(KINDS, 56);
    }

    AtomicOperation operation() {
        return field(OPERATIONS, 40);
    }

    AtomicType type() {
        return field(TYPES, 32);
    }

    int id() {
        return (int) word;
    }

    /** {@link Flags#DATA}, if it has that. */
    int flags() {
        return has(HAS_DATA) ? Flags.DATA : Flags.NONE;
    }

    boolean wantsAnswer() {
        return has(WANTS_ANSWER);
    }

    boolean wantsResult() {
        return has(WANTS_RESULT);
    }

    boolean isLong() {
        return length > Wire.LONGEST_EAGER;
    }

    private long bytesWithIt() {
        return switch (kind()) {
            case MESSAGE, WRITE -> isLong() ? 0 : length;
            case READ -> 0;
            case ATOMIC ->
                isLong()
                        ? -1
                        : operation() == AtomicOperation.READ ? 0 : operation().compares() ? 2 * length : length;
        };
    }

    private boolean has(int flag) {
        return (word >>> 48 & flag) != 0;
    }

    private <T> T field(List<T> values, int shift) {
        int index = (int) (word >>> shift) & 0xFF;
        if (index >= values.size()) {
            throw Wire.violation("a request starts with 0x" + Long.toHexString(word));
        }
        return values.get(index);
    }
}
