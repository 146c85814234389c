package dev.weft.cli.perf;

import java.nio.ByteBuffer;

/** Where the payloads lie. */
enum BufferKind {
    /** A segment of the program's own arena. */
    NATIVE,
    /** A direct {@link ByteBuffer}. */
    DIRECT,
    /** A {@code byte[]}. */
    HEAP,
    /** Memory that the domain allocated. */
    FABRIC;

    long largest() {
        return this == DIRECT || this == HEAP ? Integer.MAX_VALUE - 8 : Long.MAX_VALUE;
    }
}
