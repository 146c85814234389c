package dev.weft.job.core;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** How a lane carries and matches the program's messages. The operations that it is given have their buffer and envelope set. */
interface Protocol {
    /** Returns false if the message is too long or there is no room. */
    boolean inject(MemorySegment buffer, long offset, long length, int process, long bits, long data);

    /** The step of a send. */
    Step sending();

    /** Starts a receive if that needs no references in its operation, or returns null. */
    @Nullable
    Op receivePlainly(MemorySegment buffer, long offset, long length, int process, long bits, long ignore);

    /** The step of a receive. One that is {@link Op#claimed} gets the message that was set aside for it. */
    Step receiving();

    /** Returns an operation that has ended, and describes the oldest such message. */
    @Nullable
    Op probe(int process, long bits, long ignore, boolean claim);

    void cancel(Op op);

    /** Whether an operation may have {@link Op#pieces} in place of a buffer. */
    boolean takesPieces(int count);
}
