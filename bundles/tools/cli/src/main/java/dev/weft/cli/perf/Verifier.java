package dev.weft.cli.perf;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** Gives each message a number and contents that follow from it, and checks that each arrives whole in its place. */
final class Verifier {
    private static final long MESSAGE_STEP = 0x9E3779B97F4A7C15L;
    private static final long WORD_STEP = 0xD6E8FEB86659FD93L;
    private static final ValueLayout.OfLong WORD = JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private final long size;
    private final int window;
    private final boolean reversed;
    private final MemorySegment out;
    private final MemorySegment in;
    private long sent;
    private long received;

    Verifier(Plan plan, MemorySegment out, MemorySegment in) {
        this.out = out;
        this.in = in;
        size = plan.size();
        window = plan.window();
        reversed = plan.workload() == Workload.MATCH;
    }

    /** Writes the next message at a place of the outgoing buffer, and returns its number. */
    long fill(int place) {
        long number = sent++;
        long at = 0;
        for (; at <= size - Long.BYTES; at += Long.BYTES) {
            out.set(WORD, place * size + at, word(number, at));
        }
        for (; at < size; at++) {
            out.set(JAVA_BYTE, place * size + at, byteAt(number, at));
        }
        return number;
    }

    /** Checks the receive that was posted at a place of the window. */
    void check(int place, long length, long number) {
        long expected = received++ / window * window + (reversed ? window - 1 - place : place);
        if (number != expected) {
            throw new IllegalStateException("message " + number + " arrived in the place of message " + expected);
        }
        if (length != size) {
            throw new IllegalStateException("message " + number + " has " + length + " bytes, not " + size);
        }
        long at = 0;
        while (at <= size - Long.BYTES && in.get(WORD, place * size + at) == word(number, at)) {
            at += Long.BYTES;
        }
        for (; at < size; at++) {
            if (in.get(JAVA_BYTE, place * size + at) != byteAt(number, at)) {
                throw new IllegalStateException("message " + number + " is corrupt at byte " + at);
            }
        }
    }

    /** Checks what was read back from where the last message was written. */
    void checkReadBack() {
        check(0, size, received);
    }

    /** Checks what an addition fetched: what the one before did, and one operand more. */
    void checkFetched() {
        long fetched = in.get(JAVA_LONG_UNALIGNED, 0);
        long operand = out.get(JAVA_LONG_UNALIGNED, 0);
        if (fetched != ++received * operand) { // both buffers start with the operand's bytes
            throw new IllegalStateException(
                    "addition " + received + " fetched " + fetched + ", not " + received * operand);
        }
    }

    private static long word(long number, long at) {
        return (number + 1) * MESSAGE_STEP + at / Long.BYTES * WORD_STEP;
    }

    private static byte byteAt(long number, long at) {
        return (byte) (word(number, at) >>> (at % Long.BYTES * Byte.SIZE));
    }
}
