package dev.weft.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the matcher to two plain lists that are searched from the front. */
class MatchingTest {
    private static final int PEERS = 3;

    private record Posted(long context, long source, int kind, long tag, long ignore) {
        boolean accepts(Sent message) {
            return kind == message.kind()
                    && (source < 0 || source == message.source())
                    && ((tag ^ message.tag()) & ~ignore) == 0;
        }
    }

    private record Sent(long number, long source, int kind, long tag) {}

    private final List<Posted> posted = new ArrayList<>();
    private final List<Sent> held = new ArrayList<>();
    private final Slab nothing = new Slab(Arena.global().allocate(0));
    private Wire wire;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void matchesAsTheModelDoes(int seed) {
        Random random = new Random(seed);
        try (Rig rig = open(1 << 30)) {
            IntStream.range(0, PEERS).forEach(peer -> rig.peers.insert(new Address("peer " + peer)));
            for (long step = 0; step < 6000; step++) {
                long tag = (long) random.nextInt(seed * seed * 3) << (random.nextBoolean() ? 0 : 50);
                int kind = random.nextInt(8) == 0 ? Flags.NONE : Flags.TAGGED;
                tag = kind == Flags.NONE ? 0 : tag;
                boolean postsMostly = step / 500 % 2 == 0;
                boolean selective = seed % 2 == 0 && random.nextInt(4) == 0;
                List<Rig.Ended> expected;
                if (random.nextInt(20) == 0 && !posted.isEmpty()) {
                    expected = cancel(rig, posted.remove(random.nextInt(posted.size())));
                } else if (random.nextInt(4) == 0 ^ postsMostly) {
                    long ignore = selective && kind == Flags.TAGGED ? random.nextInt(4) : 0;
                    expected = post(
                            rig, new Posted(step, selective ? random.nextInt(PEERS + 1) - 1 : -1, kind, tag, ignore));
                } else {
                    expected = arrive(new Sent(step, random.nextInt(PEERS), kind, tag));
                }
                assertThat(rig.poll()).as("step %d", step).isEqualTo(expected);
            }
        }
    }

    @Test
    void boundIsPerPeerAndNothingIsAllocatedByAClaimedLength() {
        try (Rig rig = open(10_000)) {
            Peer greedy = wire.sink.peer(new Address("greedy"));
            assertThat(wire.sink.begin(greedy, 0, 0, 0, Long.MAX_VALUE)).isNull();
            assertThat(IntStream.range(0, 10_000)
                            .filter(_ -> wire.sink.deliver(greedy, 0, 0, 0, nothing, 0, 0))
                            .count())
                    .isBetween(10L, 100L);
            assertThat(wire.sink.deliver(wire.sink.peer(new Address("modest")), 0, 0, 0, nothing, 0, 0))
                    .isTrue();

            rig.endpoint.receive(new byte[0], 0, 0, AddressVector.ANY, 0);
            assertThat(wire.resumes).isOne();
            assertThat(wire.sink.deliver(greedy, 0, 0, 0, nothing, 0, 0)).isTrue();
        }
    }

    @Test
    void unexpectedMessageThatBreaksOffFailsTheReceiveThatMatchedIt() {
        try (Rig rig = open(10_000)) {
            Inbound message = wire.sink.begin(wire.sink.peer(Wire.ADDRESS), 0, 0, 0, 5000);
            message.write(new byte[2000], 0, 2000);
            rig.endpoint.receive(new byte[5000], 0, 5000, AddressVector.ANY, 1);
            message.fail(new FabricException(ErrorCode.PEER_UNREACHABLE, "cut"));

            assertThat(rig.poll()).containsExactly(new Rig.Ended(1, 0, 0, ErrorCode.PEER_UNREACHABLE));
            assertThat(wire.sink.begin(wire.sink.peer(Wire.ADDRESS), 0, 0, 0, 9000))
                    .as("the refunded room")
                    .isNotNull();
        }
    }

    private Rig open(long unexpectedBytes) {
        return new Rig(unexpectedBytes, sink -> {
            wire = new Wire(sink);
            return wire;
        });
    }

    private static List<Rig.Ended> cancel(Rig rig, Posted receive) {
        rig.endpoint.cancel(receive.context());
        return List.of(new Rig.Ended(receive.context(), 0, 0, ErrorCode.CANCELLED));
    }

    private List<Rig.Ended> post(Rig rig, Posted receive) {
        rig.endpoint.receive(
                new byte[0],
                0,
                0,
                receive.source(),
                receive.tag(),
                receive.ignore(),
                receive.kind(),
                receive.context());
        Optional<Sent> match = held.stream().filter(receive::accepts).findFirst();
        match.ifPresentOrElse(held::remove, () -> posted.add(receive));
        return match.stream()
                .map(message -> new Rig.Ended(receive.context(), 0, message.number(), null))
                .toList();
    }

    private List<Rig.Ended> arrive(Sent message) {
        Peer source = wire.sink.peer(new Address("peer " + message.source()));
        wire.sink.deliver(source, message.kind() | Flags.DATA, message.tag(), message.number(), nothing, 0, 0);
        Optional<Posted> match =
                posted.stream().filter(receive -> receive.accepts(message)).findFirst();
        match.ifPresentOrElse(posted::remove, () -> held.add(message));
        return match.stream()
                .map(receive -> new Rig.Ended(receive.context(), 0, message.number(), null))
                .toList();
    }
}
