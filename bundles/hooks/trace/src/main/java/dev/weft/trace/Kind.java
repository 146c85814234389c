package dev.weft.trace;

import dev.weft.spi.Incident;
import java.util.Locale;

/** What an entry tells of. */
enum Kind {
    POST(Family.CALL),
    CANCEL(Family.CALL),
    CLOSING(Family.CALL),
    ATTACHED(Family.CALL),
    DETACHED(Family.CALL),
    PATH(Family.CALL),
    COMPLETION(Family.ENDING),
    FAILURE(Family.ENDING),
    /** Follows the ending of an operation that passed the threshold. */
    SLOW(Family.ENDING),
    REFUSED(Family.DELAY),
    EMPTY_PEEK(Family.DELAY),
    QUEUE_FULL(Family.DELAY),
    HELD_BACK(Family.DELAY),
    RETRANSMISSION(Family.DELAY),
    GC_PAUSE(Family.DELAY);

    /** The time of an ending is when its duration ended, and that of a delay when it began. */
    enum Family {
        CALL,
        ENDING,
        DELAY
    }

    final Family family;
    final String label = name().toLowerCase(Locale.ROOT);

    Kind(Family family) {
        this.family = family;
    }

    static Kind of(Incident incident) {
        return switch (incident) {
            case QUEUE_FULL -> QUEUE_FULL;
            case HELD_BACK -> HELD_BACK;
            case RETRANSMISSION -> RETRANSMISSION;
        };
    }
}
