package dev.weft.link;

import dev.weft.engine.Slab;
import java.lang.foreign.Arena;
import java.util.ArrayDeque;

/**
 * Memory for the pieces of long reads. A path may let its peer copy by address, and would then go on after the region has
 * closed, so it is never given a region.
 */
final class Stages {
    private static final int MOST_KEPT = 8;

    private final ArrayDeque<Slab> spare = new ArrayDeque<>();

    Slab take() {
        return spare.isEmpty() ? new Slab(Arena.ofAuto().allocate(PieceQueue.PIECE, Long.BYTES)) : spare.pop();
    }

    void give(Slab stage) {
        if (spare.size() < MOST_KEPT) {
            spare.push(stage);
        }
    }
}
