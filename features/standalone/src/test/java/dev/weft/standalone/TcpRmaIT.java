package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weft.api.EndpointType;
import dev.weft.api.ErrorCode;
import dev.weft.api.Event;
import dev.weft.api.Flags;
import dev.weft.api.MemoryRegion;
import dev.weft.api.RegionOptions;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads, writes, acknowledgements and batches between two tcp endpoints of each type. */
@Timeout(60)
@ParameterizedClass
@EnumSource(names = {"CONNECTED", "RELIABLE_DATAGRAM"})
class TcpRmaIT {
    private static final int LARGE = 24 << 20;

    private final Warnings warnings = new Warnings();
    private final Lab lab;
    private final Node near;
    private final Node far;

    TcpRmaIT(EndpointType type) {
        lab = new Lab(Platform.registry(), () -> Platform.fastest("tcp").endpointType(type));
        near = lab.node();
        far = lab.node();
        lab.link(near, far);
    }

    @AfterEach
    void closeLab() {
        lab.close();
        warnings.close();
    }

    @Test
    void whatIsWrittenIsReadBackAtEverySize() {
        MemoryRegion region = region(far, 3 << 20);
        for (int size : new int[] {0, 1, 4096, 40_000, 100_000, 2 << 20}) {
            byte[] bytes = lab.bytes(size);
            MemorySegment source = memory(near, size + 1).copyFrom(MemorySegment.ofArray(bytes));
            MemorySegment copy = memory(near, size + 1);
            near.endpoint().write(source, 0, size, near.peer(far), 5, region.key(), size, Flags.DATA, 1);
            near.endpoint().read(copy, 0, size, near.peer(far), 5, region.key(), 2);

            lab.next(near, 2).forEach(Done::succeeded);
            assertThat(lab.next(far).succeeded().data()).isEqualTo(size);
            assertThat(region.segment().asSlice(5, size).toArray(ValueLayout.JAVA_BYTE))
                    .isEqualTo(bytes);
            assertThat(copy.mismatch(source)).isEqualTo(-1);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 1 << 20})
    void acknowledgedSendWaitsForThePeer(int size) {
        exchange();
        near.endpoint().send(new byte[size], 0, size, near.peer(far), 1, 0, Flags.TAGGED | Flags.TRANSMIT_COMPLETE, 1);
        for (int polls = 0; polls < 1000; polls++) {
            near.poll();
        }
        assertThat(near.done()).isEmpty();

        far.receive(size, 1, 2);
        lab.next(near).succeeded();
        lab.next(far).succeeded();
    }

    @Test
    void bothSidesReadAllTheyMayFromEachOtherAtOnce() {
        exchange();
        int count = near.limits().sendsPerPeer();
        int size = 32 << 10;
        for (Node reader : List.of(near, far)) {
            Node owner = reader.equals(near) ? far : near;
            long key = region(owner, size).key();
            MemorySegment copy = memory(reader, size);
            for (int i = 0; i < count; i++) {
                assertThat(reader.endpoint().read(copy, 0, size, reader.peer(owner), 0, key, i))
                        .isTrue();
            }
        }
        lab.next(near, count).forEach(Done::succeeded);
        lab.next(far, count).forEach(Done::succeeded);
    }

    @Test
    void refusedWriteFailsWithWhatIsBehindItButNotWhatWasBefore() throws InterruptedException {
        MemoryRegion region = region(far, 3);
        byte[] one = {1};
        for (int i = 0; i < 3; i++) {
            near.endpoint().write(one, 0, 1, near.peer(far), i, region.key() + i % 2, 0, Flags.NONE, i);
        }
        List<Done> done = lab.next(near, 3);

        assertThat(done)
                .extracting(Done::code)
                .containsExactly(null, ErrorCode.PEER_UNREACHABLE, ErrorCode.PEER_UNREACHABLE);
        assertThat(done.get(1).error()).hasMessageContaining("wrong key");
        assertThat(warnings.next()).contains("write was refused", "no region has the key");
        assertThat(region.segment().toArray(ValueLayout.JAVA_BYTE)).containsExactly(1, 0, 0);
        carriesOn();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void regionClosedDuringAnAccessFailsItAndIsLeftAlone(boolean writes) {
        MemoryRegion region = region(far, LARGE);
        MemorySegment local = memory(near, LARGE);
        MemorySegment destination = writes ? region.segment() : local;
        (writes ? local : region.segment()).fill((byte) 1);
        if (writes) {
            near.endpoint().write(local, 0, LARGE, near.peer(far), 0, region.key(), 1);
        } else {
            near.endpoint().read(local, 0, LARGE, near.peer(far), 0, region.key(), 1);
        }
        lab.pollUntil(() -> destination.get(ValueLayout.JAVA_BYTE, 0) == 1);
        region.close();

        assertThat(lab.next(near).code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
        assertThat(destination.get(ValueLayout.JAVA_BYTE, LARGE - 1)).isZero();
        carriesOn();
    }

    @Test
    void batchLeavesAtItsEndWithoutAPoll() {
        exchange();
        MemoryRegion region = region(far, 1);
        for (int i = 0; i < 100; i++) {
            far.receiveUntagged(1000, i);
            near.sendUntagged(new byte[1000], far, Flags.MORE, i);
        }
        near.endpoint().write(new byte[1], 0, 1, near.peer(far), 0, region.key(), 7, Flags.DATA, 0);
        while (far.done().size() < 101) {
            far.poll();
        }
        assertThat(far.done().getLast().data()).isEqualTo(7);
    }

    @Test
    void bufferClosedBehindAFenceFailsOnlyItsOwnWrite() {
        long key = region(far, 1).key();
        for (int round = 0; round < 20; round++) {
            try (Arena arena = Arena.ofShared()) {
                near.endpoint().write(new byte[1], 0, 1, near.peer(far), 0, key, 0, Flags.NONE, 0);
                near.endpoint().write(new byte[1], 0, 1, near.peer(far), 0, key, 0, Flags.FENCE, 1);
                near.endpoint().write(arena.allocate(1), 0, 1, near.peer(far), 0, key, 2);
            }
            assertThat(lab.next(near, 3))
                    .extracting(Done::context, Done::code)
                    .containsExactlyInAnyOrder(tuple(0L, null), tuple(1L, null), tuple(2L, ErrorCode.BAD_BUFFER));
        }
    }

    /** After the end of their connection, a reliable datagram endpoint connects again by itself. */
    private void carriesOn() {
        lab.settle();
        assertThat(near.done()).isEmpty();
        if (near.domain().offer().endpointType() == EndpointType.CONNECTED) {
            for (Node node : List.of(near, far)) {
                lab.nextEvent(node, Event.Ended.class);
            }
            lab.link(near, far);
        }
        exchange();
    }

    private void exchange() {
        far.receiveUntagged(1, 0);
        near.sendUntagged(new byte[1], far, Flags.NONE, 0);
        lab.next(far).succeeded();
        lab.next(near).succeeded();
    }

    private static MemoryRegion region(Node owner, int size) {
        return owner.domain().register(memory(owner, size), RegionOptions.READ_WRITE);
    }

    private static MemorySegment memory(Node owner, int size) {
        return owner.domain().allocate(size).segment();
    }
}
