package dev.weft.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Capability;
import dev.weft.api.EndpointType;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import dev.weft.api.Guarantee;
import dev.weft.api.MemoryRegion;
import dev.weft.api.RegionOptions;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;

/** Operations that wait for all earlier ones to their peer. */
@Scenario(needs = Capability.FENCE)
final class FenceScenarios extends OneSidedScenarios {
    FenceScenarios(Lab lab) {
        super(lab);
    }

    @Scenario
    void fencedSendsCompleteInTheirOrder() {
        int[] sizes = possible(LARGE, 8, 100_000, 0, 1000, 8);
        for (int size : sizes) {
            receiver.receiveUntagged(size, 0);
            sender.sendUntagged(new byte[size], receiver, Flags.FENCE, size);
        }
        assertThat(lab.next(sender, sizes.length).stream()
                        .mapToInt(done -> (int) done.succeeded().context())
                        .toArray())
                .isEqualTo(sizes);
        assertThat(lab.next(receiver, sizes.length)).allSatisfy(Done::succeeded);
    }

    @Scenario(except = {EndpointType.CONNECTED, EndpointType.DATAGRAM})
    void fenceHoldsBackWhatFollowsButOnlyToItsPeer() {
        relyOn(Guarantee.WAITING_AT_THE_SENDER);
        sender.send(new byte[8 * LARGE], receiver, 1, 1);
        byte[] scratch = {5};
        sender.sendUntagged(scratch, receiver, Flags.FENCE | Flags.INJECT, 2);
        scratch[0] = 6;
        sender.sendUntagged(scratch, receiver, Flags.NONE, 3);
        List<byte[]> buffers = List.of(receiver.receiveUntagged(1, 2), receiver.receiveUntagged(1, 3));
        assertDelivers(sender, lab.node(), 1);
        lab.glance();
        assertThat(receiver.done()).isEmpty();

        receiver.receive(8 * LARGE, 1, 1);
        assertThat(lab.next(receiver, 3)).allSatisfy(Done::succeeded);
        assertThat(lab.next(sender, 2)).extracting(Done::context).containsExactly(1L, 3L);
        assertThat(buffers).containsExactly(new byte[] {5}, new byte[] {6});
    }

    @Scenario(needs = Capability.RMA)
    void fencedAccessSeesAllThatCameBeforeAndNothingAfter(Backing backing) {
        MemoryRegion region = region(backing, LARGE);
        for (int round = 0; round < 2; round++) {
            byte[] first = lab.bytes(LARGE);
            byte[] second = lab.bytes(LARGE);
            receiver.receiveUntagged(0, 0);
            postWrite(first, region, 0, Flags.NONE, 0);
            byte[] copy = postRead(LARGE, region, 0, Flags.FENCE, 1);
            postWrite(second, region, 0, Flags.FENCE, 2);
            sender.sendUntagged(new byte[0], receiver, Flags.FENCE, 3);

            lab.next(receiver).succeeded();
            assertSame(region.segment(), second);
            assertThat(lab.next(sender, 4))
                    .extracting(done -> done.succeeded().context())
                    .containsExactly(0L, 1L, 2L, 3L);
            assertSame(MemorySegment.ofArray(copy), first);
        }
    }

    @Scenario(needs = Capability.RMA)
    void fencedWriteFollowsAMessageThatHasLeft() {
        Node stalled = stalledPeer();
        MemoryRegion region = stalled.domain().register(Backing.DOMAIN.allocate(stalled, 8), RegionOptions.READ_WRITE);
        IntConsumer write = flags -> sender.endpoint()
                .write(new byte[] {1}, 0, 1, sender.peer(stalled), region.address(), region.key(), 0, flags, 0);
        for (int warmUp = 0; warmUp < 3; warmUp++) {
            write.accept(Flags.NONE);
            pollWith(stalled, () -> sender.done().poll() != null);
        }

        stalled.endpoint().receive(region.segment(), 0, 1, ANY, 0);
        sender.sendUntagged(new byte[] {2}, stalled, Flags.INJECT, 0);
        write.accept(Flags.FENCE);
        pollWith(stalled, () -> !sender.done().isEmpty() && !stalled.done().isEmpty());
        assertThat(firstWord(region.segment())).isEqualTo(1);
    }

    @Scenario(except = EndpointType.DATAGRAM)
    void whatAFenceHoldsEndsOnceWhicheverSideCloses() {
        for (ErrorCode expected : List.of(ErrorCode.PEER_UNREACHABLE, ErrorCode.CANCELLED)) {
            Node stalled = stalledPeer();
            sender.sendUntagged(new byte[8 * LARGE], stalled, Flags.DELIVERY_COMPLETE, 0);
            sender.sendUntagged(new byte[1], stalled, Flags.FENCE, 1);
            sender.sendUntagged(new byte[1], stalled, Flags.FENCE, 2);
            (expected == ErrorCode.CANCELLED ? sender : stalled).endpoint().close();

            List<Done> ended = lab.next(sender, 3);
            assertThat(ended).extracting(Done::context).containsExactlyInAnyOrder(0L, 1L, 2L);
            assertThat(ended).extracting(Done::code).containsOnly(expected);
            sender.reopen(UnaryOperator.identity());
        }
    }
}
