package dev.weft.perf;

import java.util.SplittableRandom;

/**
 * Picks each post with the same chance, whatever was picked before, so that no rhythm in the traffic can fall in step with
 * it. It draws the distance to the next pick, which leaves the other posts only a decrement.
 */
final class Sampler {
    private final SplittableRandom random;
    private final double logOfMiss;
    private int untilPick;

    Sampler(long oneIn, SplittableRandom random) {
        this.random = random;
        logOfMiss = Math.log1p(-1.0 / oneIn);
        draw();
    }

    boolean picks() {
        if (--untilPick > 0) {
            return false;
        }
        draw();
        return true;
    }

    private void draw() {
        untilPick = 1 + (int) (Math.log(1 - random.nextDouble()) / logOfMiss);
    }
}
