package dev.weft.coll;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Each rank's longs, behind one that no operation may touch. */
final class Vectors {
    /** Where the data starts, in bytes. */
    static final long AT = Long.BYTES;

    private final long[][] values;

    Vectors(int ranks, int count, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        values = Stream.generate(() -> random.longs(1L + count).toArray())
                .limit(ranks)
                .toArray(long[][]::new);
    }

    MemorySegment of(int rank) {
        return MemorySegment.ofArray(values[rank]);
    }

    long[] get(int rank, long from, long count) {
        return Arrays.copyOfRange(values[rank], 1 + (int) from, 1 + (int) (from + count));
    }

    void set(int rank, long from, long[] part) {
        System.arraycopy(part, 0, values[rank], 1 + (int) from, part.length);
    }

    void assertEquals(Vectors expected, String what) {
        for (int rank = 0; rank < values.length; rank++) {
            assertThat(Arrays.mismatch(values[rank], expected.values[rank]))
                    .as("first wrong element of rank %d after %s", rank, what)
                    .isEqualTo(-1);
        }
    }
}
