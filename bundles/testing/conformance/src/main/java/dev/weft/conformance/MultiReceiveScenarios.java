package dev.weft.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weft.api.Capability;
import dev.weft.api.EndpointType;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Buffers that take message after message. */
@Scenario(needs = Capability.MULTI_RECEIVE)
final class MultiReceiveScenarios extends Scenarios {
    private static final int LEAST = 100;
    private static final int START = 3;

    MultiReceiveScenarios(Lab lab) {
        super(lab);
        reopen(UnaryOperator.identity(), options -> options.leastMultiReceiveSpace(LEAST));
    }

    @Scenario
    void bufferIsGivenBackWhenLessThanTheLeastSpaceIsLeft() {
        byte[] first = post(300, 1);
        byte[] second = post(300, 2);
        List<Done> ended = new ArrayList<>();
        for (int size : new int[] {120, 0, 80, 1, 50}) {
            byte[] message = lab.bytes(size);
            sender.sendUntagged(message, receiver, Flags.NONE, 0);
            Done done = lab.next(receiver).succeeded();
            assertAt(done, done.context() == 1 ? first : second, message);
            ended.add(done);
        }
        assertThat(ended)
                .extracting(Done::context, Done::offset, MultiReceiveScenarios::givesBack)
                .containsExactly(
                        tuple(1L, 0L, false),
                        tuple(1L, 120L, false),
                        tuple(1L, 120L, false),
                        tuple(1L, 200L, true),
                        tuple(2L, 0L, false));
    }

    @Scenario(except = EndpointType.DATAGRAM)
    void earlyAndLateMessagesOfAllSizesFillItAndTheLastToEndGivesItBack() {
        List<byte[]> messages = IntStream.of(LARGE, 7, 20_000, 300_000, 9, LARGE, LEAST)
                .mapToObj(lab::bytes)
                .toList();
        messages.subList(0, 3).forEach(message -> sender.sendUntagged(message, receiver, Flags.NONE, 0));
        lab.glance();
        byte[] buffer =
                post(messages.stream().mapToInt(message -> message.length).sum(), 1);
        messages.subList(3, messages.size()).forEach(message -> sender.sendUntagged(message, receiver, Flags.NONE, 0));

        List<Done> ended = lab.next(receiver, messages.size());
        assertThat(ended).filteredOn(MultiReceiveScenarios::givesBack).containsExactly(ended.getLast());
        List<Done> inPlace =
                ended.stream().sorted(Comparator.comparingLong(Done::offset)).toList();
        IntStream.range(0, messages.size()).forEach(i -> assertAt(inPlace.get(i).succeeded(), buffer, messages.get(i)));
    }

    @Scenario
    void messageThatExceedsTheRestIsCutAndEndsTheBuffer() {
        byte[] buffer = post(250, 1);
        sender.sendUntagged(new byte[100], receiver, Flags.NONE, 0);
        lab.next(receiver).succeeded();
        byte[] message = lab.bytes(200);
        sender.sendUntagged(message, receiver, Flags.NONE, 0);

        Done cut = lab.next(receiver);
        assertThat(cut.code()).isEqualTo(ErrorCode.TRUNCATED);
        assertThat(givesBack(cut)).isTrue();
        assertAt(cut, buffer, Arrays.copyOf(message, 150));
    }

    @Scenario
    void cancelAndCloseEachGiveItBack() {
        post(1000, 1);
        post(1000, 2);
        sender.sendUntagged(new byte[10], receiver, Flags.NONE, 0);
        lab.next(receiver).succeeded();
        assertThat(receiver.endpoint().cancel(1)).isTrue();
        receiver.endpoint().close();
        assertThat(lab.next(receiver, 2))
                .extracting(Done::context, Done::code, MultiReceiveScenarios::givesBack)
                .containsExactly(tuple(1L, ErrorCode.CANCELLED, true), tuple(2L, ErrorCode.CANCELLED, true));
    }

    @Scenario
    void selectiveEndpointStillSaysWhenTheBufferIsFree() {
        reopen(
                UnaryOperator.identity(),
                options -> options.leastMultiReceiveSpace(1).selectiveReceives());
        post(30, 1);
        IntStream.range(0, 3).forEach(_ -> sender.sendUntagged(new byte[10], receiver, Flags.NONE, 0));
        assertThat(lab.next(receiver))
                .extracting(Done::offset, MultiReceiveScenarios::givesBack)
                .containsExactly(20L, true);
    }

    private byte[] post(int size, long context) {
        byte[] buffer = new byte[START + size];
        assertThat(receiver.endpoint().receive(buffer, START, size, ANY, 0, 0, Flags.MULTI_RECEIVE, context))
                .isTrue();
        return buffer;
    }

    private static boolean givesBack(Done done) {
        return (done.flags() & Flags.MULTI_RECEIVE) != 0;
    }

    private static void assertAt(Done done, byte[] buffer, byte[] message) {
        assertSame(MemorySegment.ofArray(buffer).asSlice(START + done.offset(), done.length()), message);
    }
}
