package dev.weft.cli.pingpong;

import java.util.List;
import java.util.stream.IntStream;

/** The message sizes of a run, in rising order. Both sides drop those that the provider cannot carry. */
record Sizes(List<Integer> bytes) {
    static final Sizes USUAL = new Sizes(List.of(64, 256, 1 << 10, 4 << 10, 64 << 10, 1 << 20));

    /** 0, 1, and then each power of two and half as much again, up to 6 MiB. */
    static final Sizes ALL = new Sizes(IntStream.concat(
                    IntStream.of(0, 1), IntStream.range(0, 22).flatMap(shift -> IntStream.of(2 << shift, 3 << shift)))
            .boxed()
            .toList());

    /** What a provider must carry for there to be a run at all. */
    int needed() {
        return bytes.getFirst();
    }

    List<Integer> upTo(long longest) {
        return bytes.stream().filter(size -> size <= longest).toList();
    }
}
