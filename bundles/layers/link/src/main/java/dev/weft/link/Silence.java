package dev.weft.link;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds a path that has died without a word. A peer that does not poll is silent on every path, so one is given up only
 * when the peer answers on another.
 */
final class Silence {
    private static final int SUSPECT_TICKS = 5;
    private static final int DEAD_TICKS = 12;

    /** A peer that takes up polling again may answer on the other path first. */
    private static final int WITNESSED_TICKS = 3;

    private int silent;
    private int witnessed;
    private int lingering;

    void reset() {
        silent = 0;
        witnessed = 0;
    }

    boolean isSuspect() {
        return silent >= SUSPECT_TICKS;
    }

    void tick(Link link, @Nullable Conduit current, List<Candidate> candidates) {
        if (current != null && (current.heard || !link.isOwed())) {
            reset();
        } else {
            silent = Math.min(silent + 1, DEAD_TICKS);
        }
        boolean answered = false;
        boolean holds = false;
        for (int i = 0; i < candidates.size(); i++) {
            Conduit conduit = candidates.get(i).conduit;
            if (conduit != null && conduit.isUsable()) {
                answered |= conduit.heard;
                holds |= conduit.isBurdened() && !conduit.equals(current);
                conduit.pinged &= !conduit.heard;
                if (isSuspect() && !conduit.pinged && !conduit.heard) {
                    conduit.pinged = true;
                    conduit.signal(link.header(Wire.PING), 0);
                }
                conduit.heard = false;
            }
        }
        witnessed += witnessed > 0 || (answered && isSuspect()) ? 1 : 0;
        lingering = holds ? lingering + 1 : 0;
        if (current != null && silent == DEAD_TICKS && witnessed > WITNESSED_TICKS) {
            drop(candidates, conduit -> conduit.equals(current));
        } else if (lingering > DEAD_TICKS) {
            drop(candidates, conduit -> conduit.isBurdened() && !conduit.equals(current));
        }
    }

    private static void drop(List<Candidate> candidates, Predicate<Conduit> dead) {
        FabricException cause =
                new FabricException(ErrorCode.TIMED_OUT, "it is silent, while the peer answers on another path");
        candidates.stream()
                .map(each -> each.conduit)
                .filter(Objects::nonNull)
                .filter(dead)
                .toList()
                .forEach(conduit -> conduit.doom(cause));
    }
}
