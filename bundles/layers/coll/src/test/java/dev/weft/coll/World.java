package dev.weft.coll;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.CollectiveChannel;
import dev.weft.api.Collectives;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/**
 * Ranks on one thread, over a network that takes its steps in a seeded order. No send ends before it is matched, and a
 * buffer is read as late as it may be, so a plan that relies on buffering or reuses memory early goes wrong here.
 */
final class World {
    final int size;
    final List<Collectives> groups = new ArrayList<>();
    long messages;

    private final Random random;
    private final Map<Route, ArrayDeque<Transfer>> sends = new HashMap<>();
    private final Map<Route, ArrayDeque<Transfer>> receives = new HashMap<>();
    private final List<Runnable> matched = new ArrayList<>();

    private record Route(int source, int target, int tag) {}

    private static final class Transfer {
        final MemorySegment bytes;
        long result = CollectiveChannel.PENDING;
        boolean truncated;

        Transfer(MemorySegment bytes) {
            this.bytes = bytes;
        }
    }

    @FunctionalInterface
    interface Start {
        long on(Collectives group, int rank);
    }

    World(int size, long seed) {
        this.size = size;
        random = new Random(seed);
        for (int rank = 0; rank < size; rank++) {
            groups.add(new Group<>(new Channel(rank)));
        }
    }

    /** Runs operations side by side, none of which may fail. */
    void run(Start... starts) {
        assertThat(attempt(starts)).isEmpty();
    }

    /** The failures, by rank. */
    Map<Integer, RuntimeException> attempt(Start... starts) {
        long[][] tickets = new long[size][starts.length];
        for (int rank = 0; rank < size; rank++) {
            for (int i = 0; i < starts.length; i++) {
                tickets[rank][i] = starts[i].on(groups.get(rank), rank);
            }
        }
        flow();
        assertThat(sends).as("unmatched sends").isEmpty();
        assertThat(receives).as("unmatched receives").isEmpty();
        Map<Integer, RuntimeException> failures = new TreeMap<>();
        for (int rank = 0; rank < size; rank++) {
            for (long ticket : tickets[rank]) {
                try {
                    assertThat(groups.get(rank).test(ticket))
                            .as("rank %d has ended", rank)
                            .isTrue();
                } catch (RuntimeException e) {
                    failures.put(rank, e);
                }
            }
        }
        return failures;
    }

    /** Delivers until nothing can move. */
    void flow() {
        while (!matched.isEmpty()) {
            Collections.swap(matched, random.nextInt(matched.size()), matched.size() - 1);
            matched.removeLast().run();
        }
    }

    private void match(Route route) {
        if (sends.containsKey(route) && receives.containsKey(route)) {
            Transfer send = take(sends, route);
            Transfer receive = take(receives, route);
            messages++;
            matched.add(() -> {
                send.result = send.bytes.byteSize();
                receive.result = Math.min(send.result, receive.bytes.byteSize());
                receive.truncated = receive.result < send.result;
                MemorySegment.copy(send.bytes, 0, receive.bytes, 0, receive.result);
                matched.add(groups.get(route.source())::advance);
                matched.add(groups.get(route.target())::advance);
            });
        }
    }

    private static Transfer take(Map<Route, ArrayDeque<Transfer>> waiting, Route route) {
        ArrayDeque<Transfer> line = requireNonNull(waiting.get(route));
        if (line.size() == 1) {
            waiting.remove(route);
        }
        return line.removeFirst();
    }

    private final class Channel implements CollectiveChannel<Transfer> {
        private final int rank;

        Channel(int rank) {
            this.rank = rank;
        }

        @Override
        public int rank() {
            return rank;
        }

        @Override
        public int size() {
            return size;
        }

        @Override
        public Transfer send(MemorySegment buffer, long offset, long length, int peer, int tag) {
            return post(sends, new Route(rank, peer, tag), buffer.asSlice(offset, length));
        }

        @Override
        public Transfer receive(MemorySegment buffer, long offset, long length, int peer, int tag) {
            return post(receives, new Route(peer, rank, tag), buffer.asSlice(offset, length));
        }

        @Override
        public long test(Transfer transfer) {
            if (transfer.truncated) {
                throw new FabricException(ErrorCode.TRUNCATED, "too long");
            }
            return transfer.result;
        }

        @Override
        public void progress(boolean waiting) {}

        private Transfer post(Map<Route, ArrayDeque<Transfer>> waiting, Route route, MemorySegment bytes) {
            assertThat(route.source()).isNotEqualTo(route.target());
            Transfer transfer = new Transfer(bytes);
            waiting.computeIfAbsent(route, _ -> new ArrayDeque<>()).add(transfer);
            match(route);
            return transfer;
        }
    }
}
