package dev.weft.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.CompletionQueue;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import dev.weft.api.Guarantee;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens when one side does not keep up. */
abstract class BackPressureScenarios extends Scenarios {
    private static final int SIZE = 16 << 10;
    private static final long BOUND = 64 << 10;

    BackPressureScenarios(Lab lab) {
        super(lab);
    }

    @Test
    void floodIsSlowedWhileAnotherPeerWorksAndAllDrainsLater() {
        relyOn(Guarantee.BOUNDED_HOLDING);
        Node slow = lab.node(hints -> hints.unexpectedBytes(BOUND));
        int accepted = flood(slow);
        assertThat((long) accepted * SIZE).as("bytes accepted").isLessThan(64 << 20);

        sender.send(new byte[1], receiver, 1, 0);
        receiver.receive(1, 1, 0);
        lab.next(receiver).succeeded();
        receiver.send(new byte[1], slow, 2, 0);
        slow.receive(1, 2, 0);
        lab.next(slow).succeeded();

        for (int number = 0; number < accepted; number++) {
            slow.receive(SIZE, 1, 0);
            assertThat(lab.next(slow).succeeded().data()).isEqualTo(number);
        }
        assertThat(lab.next(sender, accepted + 1)).allSatisfy(Done::succeeded);
    }

    @Test
    void untaggedMessageBeyondTheBoundWaitsForItsReceive() {
        Node slow = lab.node(hints -> hints.unexpectedBytes(0));
        byte[] message = lab.bytes(LARGE);
        byte[] buffer = new byte[LARGE];
        sender.endpoint().send(message, 0, LARGE, sender.peer(slow), 0);
        lab.settle();
        slow.endpoint().receive(buffer, 0, LARGE, ANY, 0);

        lab.next(slow).succeeded();
        assertThat(buffer).isEqualTo(message);
    }

    @Test
    void hundredsOfLargeMessagesCanWaitAtOnce() {
        int count = receivesUpTo(600);
        MemorySegment memory = Arena.ofAuto().allocate(2 * 300_000);
        for (int i = 0; i < count; i++) {
            assertThat(sender.endpoint().sendTagged(memory, 0, 300_000, sender.peer(receiver), 1, i))
                    .isTrue();
        }
        lab.settle();
        for (int i = 0; i < count; i++) {
            receiver.endpoint().receiveTagged(memory, 300_000, 300_000, ANY, 1, 0, i);
        }

        assertThat(lab.next(receiver, count)).allSatisfy(Done::succeeded);
        assertThat(lab.next(sender, count)).allSatisfy(Done::succeeded);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 4 << 20})
    void receivingInSendOrderNeverDeadlocks(long bound) {
        relyOn(Guarantee.BOUNDED_HOLDING);
        Node slow = lab.node(hints -> hints.unexpectedBytes(bound));
        int[] sizes = IntStream.range(0, 900)
                .map(i -> i < 300 || i == 600 ? 300_000 : 64 << 10)
                .toArray();
        byte[] memory = new byte[300_000];
        for (int i = 0; i < sizes.length; i++) {
            assertThat(sender.endpoint()
                            .send(memory, 0, sizes[i], sender.peer(slow), 1, i, Flags.TAGGED | Flags.DATA, 0))
                    .isTrue();
        }
        lab.settle();

        for (int i = 0; i < sizes.length; i++) {
            slow.receive(sizes[i], 1, 0);
            assertThat(lab.next(slow).succeeded().data()).isEqualTo(i);
        }
    }

    @Test
    void smallMessagesPassALargeOneThatWaits() {
        relyOn(Guarantee.PASSING);
        sender.send(new byte[8 * LARGE], receiver, 1, 0);
        for (int i = 0; i < 500; i++) {
            sender.send(new byte[SIZE], receiver, 2, 0);
            receiver.receive(SIZE, 2, 0);
            lab.next(receiver).succeeded();
        }
        receiver.receive(8 * LARGE, 1, 0);
        lab.next(receiver).succeeded();
    }

    @Test
    void largeMessageReachesAPeerThatIsHeldBack() {
        relyOn(Guarantee.BOUNDED_HOLDING);
        Node slow = lab.node(hints -> hints.unexpectedBytes(BOUND));
        flood(slow);
        sender.done().clear();
        sender.receive(LARGE, 2, 7);
        slow.send(new byte[LARGE], sender, 2, 8);

        assertThat(lab.next(slow).succeeded().context()).isEqualTo(8);
        lab.pollUntil(
                () -> sender.done().stream().anyMatch(done -> done.succeeded().context() == 7));
    }

    @Test
    void receivesStopAtTheirLimit() {
        byte[] buffer = new byte[1];
        int posted = 0;
        while (receiver.endpoint().receiveTagged(buffer, 0, 1, ANY, posted, 0, posted)) {
            posted++;
        }
        assertThat(posted).isEqualTo(receiver.limits().receives());

        sender.send(buffer, receiver, posted - 1, 0);
        assertThat(lab.next(receiver).context()).isEqualTo(posted - 1);
        assertThat(receiver.endpoint().receive(buffer, 0, 1, ANY, 0)).isTrue();
    }

    @Test
    void unreadCompletionsStopNewOperations() {
        byte[] buffer = new byte[1];
        int unread = 0;
        while (receiver.endpoint().receive(buffer, 0, 1, ANY, 0)
                && receiver.endpoint().cancel(0)) {
            unread++;
        }
        assertThat(unread).isEqualTo(CompletionQueue.BACKLOG_LIMIT);
        assertThat(receiver.queue().poll(_ -> {}, 1)).isOne();
        assertThat(receiver.endpoint().receive(buffer, 0, 1, ANY, 0)).isTrue();
    }

    @Test
    void peerThatClosesBehindItsFloodLosesNothingThatCompleted() {
        relyOn(Guarantee.BOUNDED_HOLDING);
        Node slow = lab.node(hints -> hints.unexpectedBytes(BOUND));
        long from = slow.peer(sender);
        flood(slow);
        int completed = sender.done().size();
        lab.close(sender);

        slow.receive(1, from, 99, 0, 0);
        assertThat(lab.next(slow).code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
        for (int number = 0; number < completed; number++) {
            slow.receive(SIZE, from, 1, 0, 0);
            assertThat(lab.next(slow).succeeded().data()).isEqualTo(number);
        }
    }

    /** Sends numbered messages until no more are accepted, and returns how many were. */
    private int flood(Node target) {
        byte[] message = new byte[SIZE];
        long peer = sender.peer(target);
        int accepted = 0;
        for (int before = -1; accepted != before; lab.settle()) {
            before = accepted;
            while (sender.endpoint().send(message, 0, SIZE, peer, 1, accepted, Flags.TAGGED | Flags.DATA, 0)) {
                assertThat(++accepted).isLessThan(100_000);
            }
        }
        return accepted;
    }
}
