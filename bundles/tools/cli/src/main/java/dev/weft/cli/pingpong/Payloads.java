package dev.weft.cli.pingpong;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;

/**
 * What the messages hold: the digits and letters over and over, each message starting seven further on than the last. So
 * all are windows on one text, which is never written again.
 */
final class Payloads {
    private static final byte[] ALPHABET =
            "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ".getBytes(StandardCharsets.US_ASCII);
    private static final int STRIDE = 7;

    private final MemorySegment text;

    /** The memory has {@link #room} for the longest message. */
    Payloads(MemorySegment memory) {
        text = memory;
        MemorySegment.copy(MemorySegment.ofArray(ALPHABET), 0, text, 0, ALPHABET.length);
        for (long filled = ALPHABET.length; filled < text.byteSize(); filled *= 2) {
            MemorySegment.copy(text, 0, text, filled, Math.min(filled, text.byteSize() - filled));
        }
    }

    static long room(int longest) {
        return (long) longest + ALPHABET.length;
    }

    /** Where in the text a side's message starts, counting over the whole run. C's product wraps at 32 bits. */
    static int offset(int message) {
        return Integer.remainderUnsigned(message * STRIDE, ALPHABET.length);
    }

    MemorySegment text() {
        return text;
    }

    void check(MemorySegment received, int size, int message) {
        long offset = offset(message);
        long wrong = MemorySegment.mismatch(received, 0, size, text, offset, offset + size);
        if (wrong >= 0) {
            throw new IllegalStateException(
                    "byte %d of message %s (%d bytes) is 0x%02x and not 0x%02x; has the other side -c too?"
                            .formatted(
                                    wrong,
                                    Integer.toUnsignedString(message),
                                    size,
                                    received.get(ValueLayout.JAVA_BYTE, wrong),
                                    text.get(ValueLayout.JAVA_BYTE, offset + wrong)));
        }
    }
}
