package dev.weft.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Address;
import dev.weft.api.Flags;
import dev.weft.engine.MatchingModel.Outcome;
import dev.weft.engine.MatchingModel.Posted;
import dev.weft.engine.MatchingModel.Sent;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the matcher to {@link MatchingModel}, through seeded runs of every kind of receive. */
class MatchingPropertiesTest {
    private static final int PEERS = 3;
    private static final int LONGEST = 300;
    private static final int[] PROBES = {Flags.PEEK, Flags.PEEK | Flags.CLAIM, Flags.PEEK | Flags.DISCARD};

    private final MatchingModel model = new MatchingModel(Rig.LEAST_MULTI_RECEIVE_SPACE);
    private final Map<Long, byte[]> buffers = new HashMap<>();
    private final byte[] contents = new byte[256 + LONGEST];
    private Wire wire;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void matchesAsTheModelDoes(int seed) {
        Random random = new Random(seed);
        random.nextBytes(contents);
        Slab slab = new Slab(Arena.ofAuto().allocateFrom(ValueLayout.JAVA_BYTE, contents));
        try (Rig rig = new Rig(1 << 30, sink -> wire = new Wire(sink))) {
            IntStream.range(0, PEERS).forEach(peer -> rig.peers.insert(new Address("peer " + peer)));
            for (long step = 1; step <= 5000; step++) {
                int kind = random.nextInt(8) == 0 ? Flags.NONE : Flags.TAGGED;
                long tag = kind == Flags.NONE
                        ? 0
                        : (long) random.nextInt(seed * seed * 3) << (random.nextBoolean() ? 0 : 50);
                if (random.nextInt(20) == 0 && !model.posted.isEmpty()) {
                    Posted receive = model.posted.get(random.nextInt(model.posted.size()));
                    rig.endpoint.cancel(receive.context());
                    model.cancel(receive);
                } else if (random.nextInt(4) == 0 ^ step / 500 % 2 == 0) {
                    post(rig, receive(random, seed % 2 == 0, step, kind, tag));
                } else {
                    Sent message = new Sent(step, random.nextInt(PEERS), kind, tag, random.nextInt(LONGEST));
                    Peer source = wire.sink.peer(new Address("peer " + message.source()));
                    wire.sink.deliver(source, kind | Flags.DATA, tag, step, slab, startOf(step), message.length());
                    model.arrive(message);
                }
                assertThat(poll(rig)).as("step %d", step).isEqualTo(model.poll());
            }
        }
    }

    private Posted receive(Random random, boolean wildcards, long context, int kind, long tag) {
        boolean selective = wildcards && random.nextInt(4) == 0;
        long source = selective ? random.nextInt(PEERS + 1) - 1 : -1;
        long ignore = selective && kind == Flags.TAGGED ? random.nextInt(4) : 0;
        int size = random.nextInt(2 * LONGEST);
        int choice = random.nextInt(10);
        if (choice == 0 && !model.claimed.isEmpty()) {
            int flags = Flags.TAGGED | Flags.CLAIM | (random.nextBoolean() ? Flags.DISCARD : 0);
            return new Posted(
                    List.copyOf(model.claimed.keySet()).get(random.nextInt(model.claimed.size())),
                    source,
                    flags,
                    tag,
                    ignore,
                    size,
                    0);
        } else if (choice < 3 && kind == Flags.TAGGED) {
            return new Posted(context, source, kind | PROBES[random.nextInt(PROBES.length)], tag, ignore, size, 0);
        }
        return choice == 3
                ? new Posted(context, source, kind | Flags.MULTI_RECEIVE, tag, ignore, 3 * size, 0)
                : new Posted(context, source, kind, tag, ignore, size, 0);
    }

    private void post(Rig rig, Posted receive) {
        byte[] buffer = new byte[1 + receive.size()];
        buffers.put(receive.context(), buffer);
        rig.endpoint.receive(
                buffer,
                1,
                receive.size(),
                receive.source(),
                receive.tag(),
                receive.ignore(),
                receive.flags(),
                receive.context());
        model.post(receive);
    }

    private List<Outcome> poll(Rig rig) {
        List<Outcome> ended = new ArrayList<>();
        rig.queue.poll(done -> {
            assertThat(ByteBuffer.wrap(buffers.get(done.context()), 1 + (int) done.offset(), (int) done.length()))
                    .isEqualTo(ByteBuffer.wrap(contents, startOf(done.data()), (int) done.length()));
            ended.add(new Outcome(
                    done.context(),
                    done.data(),
                    done.offset(),
                    done.length(),
                    (done.flags() & Flags.MULTI_RECEIVE) != 0,
                    done.error() == null ? null : done.error().code()));
        });
        return ended;
    }

    private static int startOf(long message) {
        return (int) (message % 256);
    }
}
