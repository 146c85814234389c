package dev.weft.link;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Slab;
import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.SequencedSet;

/**
 * Memory for the pieces of long reads. A path may let its peer copy by address, and would then go on after the region has
 * closed, so it is never given a region. However many peers read, they share a few stages.
 */
final class Stages {
    private static final int MOST_MOVING = 8;

    private final ArrayDeque<Slab> spare = new ArrayDeque<>();
    private final SequencedSet<Runnable> waiting = new LinkedHashSet<>();
    private int taken;

    /** As many as were out for a whole tick, with peers that do not poll. They must not hold up the others. */
    private int stuck;

    private boolean moved;

    /** An error from within a path's call would leave that path in disorder, so a lack of memory ends only a link. */
    static Slab allocate(int size) {
        try {
            return new Slab(Arena.ofAuto().allocate(size, Long.BYTES));
        } catch (OutOfMemoryError e) {
            throw new FabricException(
                    ErrorCode.NO_MEMORY,
                    "there is no direct memory left; -XX:MaxDirectMemorySize sets how much there is",
                    e);
        }
    }

    /** Returns whether one may be taken. If not, it calls back when that may have changed. */
    boolean hasRoom(Runnable onRoom) {
        boolean room = taken - stuck < MOST_MOVING;
        if (!room) {
            waiting.add(onRoom);
        }
        return room;
    }

    Slab take() {
        Slab stage = spare.isEmpty() ? allocate(PieceQueue.PIECE) : spare.pop();
        taken++;
        return stage;
    }

    void give(Slab stage) {
        stuck = Math.min(stuck, --taken);
        moved = true;
        if (spare.size() < MOST_MOVING) {
            spare.push(stage);
        }
        wake();
    }

    void tick() {
        if (!moved) {
            stuck = taken;
            wake();
        }
        moved = false;
    }

    private void wake() {
        while (!waiting.isEmpty()) {
            waiting.removeFirst().run();
        }
    }
}
