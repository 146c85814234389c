package dev.weft.perf;

import java.util.SplittableRandom;

/**
 * Picks each post with the same chance, whatever was picked before, so that no rhythm in the traffic can fall in step with
 * it. It draws the distance between the ids of two picks, which leaves the other posts only a comparison.
 */
final class Sampler {
    private final SplittableRandom random;
    private final double logOfMiss;
    private int lastPick;
    private int distance;

    Sampler(long oneIn, SplittableRandom random) {
        this.random = random;
        logOfMiss = Math.log1p(-1.0 / oneIn);
        draw();
    }

    boolean picks(int id) {
        if (Integer.compareUnsigned(id - lastPick, distance) < 0) {
            return false;
        }
        lastPick = id;
        draw();
        return true;
    }

    private void draw() {
        distance = 1 + (int) (Math.log(1 - random.nextDouble()) / logOfMiss);
    }
}
