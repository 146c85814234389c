package dev.weft.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Capability;
import dev.weft.api.ErrorCode;
import dev.weft.api.Guarantee;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Which receive gets which message. */
abstract class MatchingScenarios extends Scenarios {
    MatchingScenarios(Lab lab) {
        super(lab);
    }

    @Test
    void messageGoesToTheOldestReceiveOfAnyShape() {
        relyOn(Guarantee.WILDCARDS);
        long from = source(receiver, sender);
        receiver.receive(1, ANY, 0x20, 0x0F, 0);
        receiver.receive(1, from, 0x15, 0, 1);
        receiver.receive(1, ANY, 0x10, 0x0F, 2);
        receiver.receive(1, ANY, 0x15, 0, 3);
        receiver.receive(1, from, 0, -1, 4);
        IntStream.range(0, 4).forEach(_ -> sender.send(new byte[1], receiver, 0x15, 0));

        assertThat(lab.next(receiver, 4)).extracting(Done::context).containsExactly(1L, 2L, 3L, 4L);
    }

    @Test
    void lateReceiveMatchesOldestMessage() {
        relyOn(Guarantee.WILDCARDS);
        relyOn(Guarantee.PASSING);
        LongStream.of(0x11, 0x21, 0x12, 0x11).forEach(tag -> sender.send(new byte[] {(byte) tag}, receiver, tag, 0));
        lab.next(sender, 4);
        lab.settle();
        receiver.receive(1, ANY, 0x12, 0, 0);
        assertThat(lab.next(receiver).tag()).isEqualTo(0x12);
        receiver.receive(1, ANY, 0x01, 0xF0, 0);
        receiver.receive(1, ANY, 0, -1, 0);
        receiver.receive(1, ANY, 0, -1, 0);
        assertThat(lab.next(receiver, 3)).extracting(Done::tag).containsExactly(0x11L, 0x21L, 0x11L);
    }

    @Test
    void taggedAndUntaggedNeverMatch() {
        relyOn(Guarantee.WILDCARDS);
        receiver.receive(1, ANY, 0, -1, 1);
        sender.endpoint().send(new byte[1], 0, 1, sender.peer(receiver), 0);
        lab.settle();
        assertThat(receiver.done()).isEmpty();

        receiver.endpoint().receive(new byte[1], 0, 1, ANY, 2);
        assertThat(lab.next(receiver).context()).isEqualTo(2);
    }

    @Test
    void directedReceiveTakesOnlyItsSourceEvenIfThatWroteAsAStranger() {
        relyOn(Capability.DIRECTED_RECEIVE);
        Node other = lab.node();
        other.send(new byte[] {1}, receiver, 1, 0);
        lab.settle();
        sender.send(new byte[] {2}, receiver, 1, 0);
        lab.settle();
        byte[] buffer = receiver.receive(1, receiver.peer(sender), 1, 0, 0);

        assertThat(lab.next(receiver).peer()).isEqualTo(receiver.peer(sender));
        assertThat(buffer).containsExactly(2);
    }

    @Test
    void smallAndLargeMessagesOnOneTagMatchInSendOrder() {
        List<byte[]> messages = IntStream.range(0, 20)
                .mapToObj(i -> lab.bytes(i % 2 == 0 ? LARGE : 8))
                .toList();
        messages.forEach(message -> sender.send(message, receiver, 1, 0));
        List<byte[]> buffers = messages.stream()
                .map(message -> receiver.receive(message.length, 1, 0))
                .toList();

        assertThat(lab.next(receiver, 20)).allSatisfy(Done::succeeded);
        assertThat(Arrays.deepEquals(buffers.toArray(), messages.toArray())).isTrue();
    }

    @Test
    void cancelEndsOnlyTheWaitingReceiveWithThatContext() {
        relyOn(Guarantee.CANCELLING);
        byte[] cancelled = receiver.receive(1, 1, 10);
        byte[] kept = receiver.receive(1, 1, 11);

        assertThat(receiver.endpoint().cancel(10)).isTrue();
        assertThat(receiver.endpoint().cancel(10)).isFalse();
        Done done = lab.next(receiver);
        assertThat(done.context()).isEqualTo(10);
        assertThat(done.code()).isEqualTo(ErrorCode.CANCELLED);

        sender.send(new byte[] {5}, receiver, 1, 0);
        assertThat(lab.next(receiver).succeeded().context()).isEqualTo(11);
        assertThat(receiver.endpoint().cancel(11)).isFalse();
        assertThat(new byte[] {cancelled[0], kept[0]}).containsExactly(0, 5);
    }
}
