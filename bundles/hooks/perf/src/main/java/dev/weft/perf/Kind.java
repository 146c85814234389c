package dev.weft.perf;

import dev.weft.api.Flags;
import java.util.Locale;

/** What an operation is counted as. */
enum Kind {
    SEND,
    RECEIVE,
    PEEK,
    READ,
    WRITE,
    ATOMIC,
    REMOTE_READ,
    REMOTE_WRITE;

    /** Of the flags of a post or of a completion. */
    static Kind of(int flags) {
        if ((flags & Flags.SEND) != 0) {
            return SEND;
        } else if ((flags & Flags.RECEIVE) != 0) {
            return (flags & Flags.PEEK) == 0 ? RECEIVE : PEEK;
        } else if ((flags & (Flags.REMOTE_READ | Flags.REMOTE_WRITE)) != 0) {
            return (flags & Flags.REMOTE_READ) != 0 ? REMOTE_READ : REMOTE_WRITE;
        } else if ((flags & Flags.ATOMIC) != 0) {
            return ATOMIC;
        }
        return (flags & Flags.READ) != 0 ? READ : WRITE;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
