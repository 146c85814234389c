package dev.weft.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.CompletionQueue;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Unexpected messages that pass their bound, or break off. */
class MatchingTest {
    private final Slab nothing = new Slab(Arena.global().allocate(0));
    private Wire wire;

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
    void multiReceiveHoldsItsPeerBackWhileTheQueueIsFull() {
        try (Rig rig = open(0)) {
            IntStream.range(0, 2)
                    .forEach(context -> rig.endpoint.receive(
                            new byte[1000], 0, 1000, AddressVector.ANY, 0, 0, Flags.MULTI_RECEIVE, context));
            Peer peer = wire.sink.peer(Wire.ADDRESS);
            BooleanSupplier deliver = () -> wire.sink.deliver(peer, 0, 0, 0, nothing, 0, 0);

            assertThat(IntStream.range(0, 2 * CompletionQueue.BACKLOG_LIMIT)
                            .takeWhile(_ -> deliver.getAsBoolean())
                            .count())
                    .isEqualTo(CompletionQueue.BACKLOG_LIMIT);
            rig.poll();
            rig.poll();
            assertThat(wire.resumes).isOne();
            assertThat(deliver.getAsBoolean()).isTrue();
        }
    }

    @Test
    void fenceWhoseRouteFailsAsItIsReleasedEndsEachOperationOnce() {
        try (Rig rig = open(10_000)) {
            long self = rig.peers.insert(Wire.ADDRESS);
            IntStream.range(0, 4)
                    .forEach(context ->
                            rig.endpoint.send(new byte[1], 0, 1, self, 0, 0, context == 1 ? Flags.FENCE : 0, context));
            wire.move(1);
            wire.failure = new FabricException(ErrorCode.PEER_UNREACHABLE, "cut");

            assertThat(rig.poll()).extracting(Rig.Ended::context).containsExactly(0L, 1L, 2L, 3L);
        }
    }

    @Test
    void claimedMessageThatBreaksOffFailsItsClaim() {
        try (Rig rig = open(10_000)) {
            Inbound message = wire.sink.begin(wire.sink.peer(Wire.ADDRESS), Flags.TAGGED, 0, 0, 5000);
            rig.endpoint.receive(
                    new byte[0], 0, 0, AddressVector.ANY, 0, 0, Flags.TAGGED | Flags.PEEK | Flags.CLAIM, 1);
            message.fail(new FabricException(ErrorCode.PEER_UNREACHABLE, "cut"));
            rig.endpoint.receive(new byte[5000], 0, 5000, AddressVector.ANY, 0, 0, Flags.TAGGED | Flags.CLAIM, 1);

            assertThat(rig.poll()).extracting(Rig.Ended::error).containsExactly(null, ErrorCode.PEER_UNREACHABLE);
        }
    }

    @Test
    void multiReceiveBufferIsGivenBackOnlyWhenItsSlowestMessageHasEnded() {
        try (Rig rig = open(10_000)) {
            Peer source = wire.sink.peer(Wire.ADDRESS);
            rig.endpoint.receive(new byte[1000], 0, 1000, AddressVector.ANY, 0, 0, Flags.MULTI_RECEIVE, 1);
            Inbound slow = wire.sink.begin(source, 0, 0, 0, 100);
            rig.endpoint.cancel(1);
            slow.write(new byte[100], 0, 100);
            slow.complete();

            List<Boolean> givesBack = new ArrayList<>();
            rig.queue.poll(done -> givesBack.add((done.flags() & Flags.MULTI_RECEIVE) != 0));
            assertThat(givesBack).containsExactly(false, true);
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
}
