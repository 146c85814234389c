package dev.weft.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Capability;
import dev.weft.api.ContextAttributes;
import dev.weft.api.EndpointType;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import dev.weft.api.Guarantee;
import dev.weft.api.MemoryRegion;
import dev.weft.api.OperationFlag;
import dev.weft.api.Progress;
import dev.weft.api.RegionOptions;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Set;
import java.util.function.UnaryOperator;

/** How far an operation has come when it completes. */
final class LevelScenarios extends OneSidedScenarios {
    LevelScenarios(Lab lab) {
        super(lab);
    }

    @Scenario(except = EndpointType.DATAGRAM)
    void deliveryCompletesOnlyOnceThePeerHasTheMessage() {
        Node stalled = stalledPeer();
        for (int size : new int[] {offer().keeps(Guarantee.EMPTY_DELIVERIES) ? 0 : 1, 8, 20_000, 100_000, LARGE}) {
            byte[] message = lab.bytes(size);
            byte[] buffer = stalled.receiveUntagged(size, 0);
            sender.sendUntagged(message, stalled, Flags.DELIVERY_COMPLETE, 1);
            lab.glance();
            assertThat(sender.done()).as("completions of %d bytes", size).isEmpty();

            pollWith(stalled, () -> !sender.done().isEmpty());
            assertThat(sender.done().remove()).isEqualTo(Done.success(1, Flags.SEND, size, 0, 0, sender.peer(stalled)));
            assertSame(MemorySegment.ofArray(buffer), message);
        }
    }

    @Scenario(except = EndpointType.DATAGRAM)
    void messageThatIsHeldForAReceiveCountsAsDelivered() {
        relyOn(Guarantee.PASSING);
        sender.sendUntagged(new byte[] {7}, receiver, Flags.DELIVERY_COMPLETE, 1);
        lab.next(sender).succeeded();
        byte[] buffer = receiver.receiveUntagged(1, 0);
        if (!offer().keeps(Guarantee.BOUNDED_HOLDING)) {
            lab.next(receiver).succeeded(); // a library that holds the message hands it over at a poll
        }
        assertThat(buffer).containsExactly(7);
    }

    @Scenario(except = EndpointType.DATAGRAM)
    void deliveryToAPeerThatClosesFirstFails() {
        Node stalled = stalledPeer();
        sender.sendUntagged(new byte[8 * LARGE], stalled, Flags.DELIVERY_COMPLETE, 1);
        lab.glance();
        stalled.close();
        assertThat(lab.next(sender).code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
    }

    @Scenario(except = EndpointType.DATAGRAM)
    void levelInTheHintsHoldsForEverySendThatNamesNone() {
        relyOn(Guarantee.PASSING);
        ContextAttributes delivering =
                ContextAttributes.NONE.withOperationFlags(Set.of(OperationFlag.DELIVERY_COMPLETE));
        Node careful = lab.node(hints -> hints.attributes(each -> each.transmit(delivering)));
        Node stalled = lab.unpolledNode(hints -> hints.progress(Progress.MANUAL));
        lab.link(careful, stalled);
        for (int round = 0; round < 2; round++) {
            careful.sendUntagged(new byte[1], stalled, Flags.NONE, 0);
            lab.glance();
            assertThat(careful.done()).isEmpty();
            pollWith(stalled, () -> !careful.done().isEmpty());
            careful.done().remove().succeeded();
        }
    }

    @Scenario
    void transmittedMessageNoLongerNeedsItsSender() {
        for (int size : possible(8, 20_000, LARGE)) {
            Node brief = lab.node();
            receiver.reopen(UnaryOperator.identity());
            lab.link(brief, receiver);
            byte[] message = lab.bytes(size);
            byte[] buffer = receiver.receiveUntagged(size, 0);
            brief.sendUntagged(message, receiver, Flags.TRANSMIT_COMPLETE, 0);
            lab.next(brief).succeeded();
            lab.close(brief);
            lab.next(receiver).succeeded();
            assertSame(MemorySegment.ofArray(buffer), message);
        }
    }

    @Scenario
    void bufferIsFreeAtTheLowestLevel() {
        for (int size : possible(8, 20_000, LARGE)) {
            byte[] message = lab.bytes(size);
            byte[] scratch = message.clone();
            byte[] buffer = receiver.receiveUntagged(size, 0);
            sender.sendUntagged(scratch, receiver, Flags.INJECT_COMPLETE, 0);
            lab.next(sender).succeeded();
            Arrays.fill(scratch, (byte) 0);
            lab.next(receiver).succeeded();
            assertSame(MemorySegment.ofArray(buffer), message);
        }
    }

    @Scenario(needs = Capability.RMA)
    void writeWaitsForThePeerUnlessItAsksForLess() {
        Node stalled = stalledPeer();
        MemorySegment memory = Backing.heapIfPossible(offer()).allocate(stalled, 16);
        MemoryRegion region = stalled.domain().register(memory, RegionOptions.WRITE_ONLY);
        byte[] bytes = lab.bytes(16);
        byte[] scratch = bytes.clone();
        long peer = sender.peer(stalled);
        sender.endpoint().write(scratch, 0, 8, peer, region.address(), region.key(), 0, Flags.NONE, 1);
        lab.glance();
        assertThat(sender.done()).isEmpty();
        pollWith(stalled, () -> !sender.done().isEmpty());
        sender.done().remove().succeeded();

        sender.endpoint().write(scratch, 8, 8, peer, region.address() + 8, region.key(), 0, Flags.INJECT_COMPLETE, 2);
        pollWith(stalled, () -> !sender.done().isEmpty());
        Arrays.fill(scratch, (byte) 0);
        pollWith(stalled, () -> memory.mismatch(MemorySegment.ofArray(bytes)) == -1);
        assertThat(sender.done().remove().succeeded().context()).isEqualTo(2);
    }
}
