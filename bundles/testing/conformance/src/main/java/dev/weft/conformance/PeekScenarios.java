package dev.weft.conformance;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.Capability;
import dev.weft.api.EndpointType;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import dev.weft.api.Guarantee;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/** Looking at a tagged message before receiving it. */
@Scenario(needs = Capability.TAGGED)
final class PeekScenarios extends Scenarios {
    private static final int[] SIZES = {0, 8, 20_000, 100_000, LARGE};

    PeekScenarios(Lab lab) {
        super(lab);
    }

    @Scenario
    void peekDescribesTheOldestMatchAndLeavesIt() {
        relyOn(Guarantee.PEEKS);
        long from = receiver.peer(sender);
        for (int size : SIZES) {
            assertThat(probe(5, Flags.PEEK, 1).code()).isEqualTo(ErrorCode.NO_MESSAGE);
            byte[] message = lab.bytes(size);
            sender.send(message, receiver, 5, 0);
            for (int again = 0; again < 2; again++) {
                assertThat(find(5, Flags.PEEK, 1))
                        .extracting(Done::context, Done::length, Done::messageLength, Done::tag, Done::peer)
                        .containsExactly(1L, 0L, (long) size, 5L, from);
            }
            byte[] buffer = receiver.receive(size, 5, 2);
            lab.next(receiver).succeeded();
            assertSame(MemorySegment.ofArray(buffer), message);
        }
    }

    @Scenario
    void messageBeyondTheBoundOnUnexpectedBytesIsFoundToo() {
        relyOn(Guarantee.PEEKS);
        int size = (int) receiver.limits().unexpectedBytes() + 1;
        sender.send(new byte[size], receiver, 5, 0);
        assertThat(find(5, Flags.PEEK, 1).messageLength()).isEqualTo(size);
        receiver.receive(size, 5, 2);
        lab.next(receiver).succeeded();
        assertThat(probe(5, Flags.PEEK, 1).code()).isEqualTo(ErrorCode.NO_MESSAGE);
    }

    @Scenario
    void claimedMessageIsOnlyForItsContext() {
        relyOn(Guarantee.PEEKS);
        for (int size : SIZES) {
            byte[] message = lab.bytes(size);
            sender.send(message, receiver, 5, 0);
            sender.send(new byte[3], receiver, 5, 0);
            assertThat(find(5, Flags.PEEK | Flags.CLAIM, 77).messageLength()).isEqualTo(size);
            receiver.receive(3, 5, 2);
            assertThat(lab.next(receiver).succeeded().length()).isEqualTo(3);

            byte[] buffer = new byte[size];
            receiver.endpoint().receive(buffer, 0, size, ANY, 0, 0, Flags.TAGGED | Flags.CLAIM, 77);
            assertThat(lab.next(receiver).succeeded())
                    .extracting(Done::context, Done::tag)
                    .containsExactly(77L, 5L);
            assertSame(MemorySegment.ofArray(buffer), message);
            assertThatThrownBy(() -> probe(5, Flags.CLAIM, 77)).hasMessageContaining("77");
        }
    }

    @Scenario
    void discardedMessageIsGoneAndItsSendCompletes() {
        relyOn(Guarantee.PEEKS);
        for (int size : SIZES) {
            IntStream.range(0, 2).forEach(_ -> sender.send(new byte[size], receiver, 5, 0));
            sender.send(new byte[3], receiver, 5, 0);
            assertThat(find(5, Flags.PEEK | Flags.DISCARD, 1).messageLength()).isEqualTo(size);
            find(5, Flags.PEEK | Flags.CLAIM, 2);
            assertThat(probe(5, Flags.CLAIM | Flags.DISCARD, 2).succeeded().length())
                    .isZero();

            receiver.receive(3, 5, 3);
            assertThat(lab.next(receiver).succeeded().length()).isEqualTo(3);
            assertThat(lab.next(sender, 3)).allSatisfy(Done::succeeded);
        }
    }

    @Scenario(except = EndpointType.CONNECTED)
    void claimOfALargeMessageWhoseSenderHasGoneFails() {
        relyOn(Guarantee.PEEKS);
        relyOn(Guarantee.WAITING_AT_THE_SENDER);
        sender.send(new byte[8 * LARGE], receiver, 5, 0);
        find(5, Flags.PEEK | Flags.CLAIM, 1);
        lab.close(sender);
        lab.glance();
        receiver.endpoint().receive(new byte[8 * LARGE], 0, 8 * LARGE, ANY, 5, 0, Flags.TAGGED | Flags.CLAIM, 1);
        assertThat(lab.next(receiver).code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
    }

    @Scenario
    void senselessFlagsAreRefused() {
        relyOn(Guarantee.PEEKS);
        for (int flags :
                new int[] {Flags.DISCARD, Flags.PEEK | Flags.CLAIM | Flags.DISCARD, Flags.PEEK | Flags.MULTI_RECEIVE}) {
            boolean offered = (flags & Flags.MULTI_RECEIVE) == 0 || has(Capability.MULTI_RECEIVE);
            assertThatThrownBy(() -> probe(1, flags, 0))
                    .isInstanceOf(offered ? IllegalArgumentException.class : UnsupportedOperationException.class);
        }
    }

    private Done find(long tag, int flags, long context) {
        AtomicReference<Done> last = new AtomicReference<>();
        lab.pollUntil(() -> last.updateAndGet(_ -> probe(tag, flags, context)).code() != ErrorCode.NO_MESSAGE);
        return requireNonNull(last.get()).succeeded();
    }

    private Done probe(long tag, int flags, long context) {
        assertThat(receiver.endpoint().receive(new byte[0], 0, 0, ANY, tag, 0, Flags.TAGGED | flags, context))
                .isTrue();
        return lab.next(receiver);
    }
}
