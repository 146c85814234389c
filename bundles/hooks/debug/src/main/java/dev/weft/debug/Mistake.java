package dev.weft.debug;

import java.util.Locale;

/** The kinds of finding. */
enum Mistake {
    /** A buffer was written to while an operation had it. */
    CHANGED,
    /** A buffer's arena was closed while an operation had it. */
    FREED,
    /** Two operations had the same bytes, and one of them writes there. */
    REPOSTED,
    /** Two operations could not be told apart by their completions. */
    CONTEXT,
    /** A one-thread domain passed to another thread, which is a mistake only if nothing orders the two. */
    THREAD,
    /** Two threads were in a one-thread domain at once. */
    CONCURRENT,
    /** An endpoint was closed under an operation. */
    CLOSED,
    STUCK;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
