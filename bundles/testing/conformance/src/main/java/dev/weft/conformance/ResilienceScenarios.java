package dev.weft.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weft.api.Capability;
import dev.weft.api.EndpointType;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import dev.weft.api.Guarantee;
import dev.weft.api.MemoryRegion;
import dev.weft.api.Place;
import dev.weft.api.RegionOptions;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.stream.IntStream;

/** Peers that leave and come back, and buffers that go away. */
@SuppressWarnings("MustBeClosedChecker") // closing an arena too early is the point
final class ResilienceScenarios extends OneSidedScenarios {
    ResilienceScenarios(Lab lab) {
        super(lab);
    }

    @Scenario(needs = Capability.REMOTE_PEERS, except = EndpointType.CONNECTED)
    void peerThatComesBackAtItsAddressIsHeardAndHears() {
        Place place = new Place(receiver.endpoint().address().text(), null);
        long peer = sender.peer(receiver);
        Node current = receiver;
        for (int life = 0; life < 20; life++) {
            assertDelivers(life % 2 == 0 ? sender : current, life % 2 == 0 ? current : sender, 100);
            assertDelivers(life % 2 == 0 ? current : sender, life % 2 == 0 ? sender : current, 100);
            if (has(Capability.TAGGED)) {
                current.receive(1, 1, -1); // would take what was meant for the one before
                assertThat(current.endpoint().cancel(-1)).isTrue();
                lab.next(current);
                sender.send(new byte[8 * LARGE], current, 1, life);
                assertDelivers(current, sender, 1);
            }
            lab.close(current);
            if (has(Capability.TAGGED)) {
                assertThat(lab.next(sender).code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
            }
            current = lab.node(hints -> hints.source(place));
            assertThat(sender.peer(current)).isEqualTo(peer);
        }
    }

    @Scenario(needs = Capability.RMA)
    void accessesThatAPeerNeverServesFailWhenItCloses() {
        Node stalled = stalledPeer();
        MemoryRegion region = stalled.domain()
                .register(Backing.heapIfPossible(offer()).allocate(stalled, LARGE), RegionOptions.READ_WRITE);
        byte[] buffer = new byte[LARGE];
        for (int size : new int[] {8, LARGE}) {
            sender.endpoint()
                    .read(buffer, 0, size, sender.peer(stalled), region.address(), region.key(), Flags.NONE, size);
            sender.endpoint()
                    .write(buffer, 0, size, sender.peer(stalled), region.address(), region.key(), 0, Flags.NONE, -size);
        }
        lab.glance();
        stalled.close();
        List<Done> ended = lab.next(sender, 4);
        assertThat(ended).extracting(Done::context).doesNotHaveDuplicates();
        assertThat(ended).extracting(Done::code).containsOnly(ErrorCode.PEER_UNREACHABLE);
    }

    @Scenario(needs = Capability.RMA)
    void regionOfAPeerThatHasClosedIsOutOfReach(Backing backing) {
        MemoryRegion region = region(backing, 8);
        warmUp(region);
        receiver.endpoint().close();
        postWrite(lab.bytes(8), region, 0, Flags.NONE, 0);
        assertThat(lab.next(sender).code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
        assertSame(region.segment(), new byte[8]);
    }

    @Scenario(needs = Capability.RMA)
    void readIntoABufferThatIsClosedMeanwhileFailsAlone() {
        Node stalled = stalledPeer();
        MemoryRegion region =
                stalled.domain().register(Backing.NATIVE.allocate(stalled, LARGE), RegionOptions.READ_ONLY);
        for (int size : new int[] {8, LARGE}) {
            try (Arena arena = Arena.ofShared()) {
                sender.endpoint()
                        .read(arena.allocate(size), 0, size, sender.peer(stalled), region.address(), region.key(), 1);
            }
            sender.endpoint()
                    .read(new byte[8], 0, 8, sender.peer(stalled), region.address(), region.key(), Flags.NONE, 2);
            pollWith(stalled, () -> sender.done().size() == 2);
            assertThat(lab.next(sender, 2))
                    .extracting(Done::context, Done::code)
                    .containsExactlyInAnyOrder(tuple(1L, ErrorCode.BAD_BUFFER), tuple(2L, null));
        }
    }

    @Scenario(needs = Capability.RMA)
    void writeFromABufferThatIsClosedMeanwhileFails() {
        relyOn(Guarantee.FAILING_WITH_THE_BUFFER);
        int size = 16 * LARGE;
        Node stalled = stalledPeer();
        MemoryRegion region =
                stalled.domain().register(Backing.NATIVE.allocate(stalled, size), RegionOptions.WRITE_ONLY);
        try (Arena arena = Arena.ofShared()) {
            sender.endpoint()
                    .write(arena.allocate(size), 0, size, sender.peer(stalled), region.address(), region.key(), 1);
        }
        pollWith(stalled, () -> !sender.done().isEmpty());
        assertThat(lab.next(sender).code()).isEqualTo(ErrorCode.BAD_BUFFER);
    }

    @Scenario
    void postedBufferIsKeptFromTheCollector() {
        Node stalled = stalledPeer();
        int size = IntStream.of(possible(1000, 8 * LARGE)).max().orElseThrow();
        byte[] message = lab.bytes(size);
        MemorySegment in = Arena.ofAuto().allocate(size);
        WeakReference<MemorySegment.Scope> held = new WeakReference<>(in.scope());
        stalled.endpoint().receive(in, 0, size, ANY, 0);
        in = null;
        byte[] second = stalled.receiveUntagged(size, 1);
        sender.sendUntagged(message, stalled, Flags.NONE, 0);
        sender.endpoint()
                .send(Arena.ofAuto().allocateFrom(ValueLayout.JAVA_BYTE, message), 0, size, sender.peer(stalled), 0);
        System.gc();
        assertThat(held.get()).isNotNull();

        pollWith(stalled, () -> stalled.done().size() == 2);
        assertThat(stalled.done()).allSatisfy(Done::succeeded);
        assertSame(MemorySegment.ofArray(second), message);
    }

    @Scenario(except = EndpointType.DATAGRAM)
    void automaticProgressFinishesAnUntaggedCrossSendWithOneSideWaitingAtATime() throws InterruptedException {
        Node one = lab.automaticNode();
        Node other = lab.automaticNode();
        lab.link(one, other);
        byte[] message = lab.bytes(8 * LARGE);
        one.sendUntagged(message, other, Flags.NONE, 0);
        other.sendUntagged(message, one, Flags.NONE, 0);
        List<byte[]> buffers =
                List.of(one.receiveUntagged(message.length, 0), other.receiveUntagged(message.length, 0));
        for (Node node : List.of(one, one, other, other)) {
            node.await().succeeded();
        }
        buffers.forEach(buffer -> assertSame(MemorySegment.ofArray(buffer), message));
    }
}
