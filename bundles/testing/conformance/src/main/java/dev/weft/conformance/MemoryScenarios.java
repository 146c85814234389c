package dev.weft.conformance;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.DomainMemory;
import dev.weft.api.ErrorCode;
import dev.weft.api.Guarantee;
import dev.weft.api.Progress;
import dev.weft.api.Threading;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every kind of buffer, and buffers that go away. */
@SuppressWarnings("MustBeClosedChecker") // closing an arena too early is the point
abstract class MemoryScenarios extends Scenarios {
    MemoryScenarios(Lab lab) {
        super(lab);
    }

    @ParameterizedTest
    @EnumSource
    void sendsToEveryKindAtAnOffset(TestBuffer.Kind kind) {
        for (TestBuffer.Kind targetKind : TestBuffer.Kind.values()) {
            for (int size : new int[] {3, 8, 29, 5000, 50_000, 300_001}) {
                TestBuffer out = TestBuffer.of(kind, sender, size + 5);
                TestBuffer in = TestBuffer.of(targetKind, receiver, size + 9);
                byte[] message = lab.bytes(size);
                MemorySegment.copy(message, 0, out.contents(), JAVA_BYTE, 5, size);
                assertThat(in.receive().post(7, size, ANY)).isTrue();
                assertThat(out.send().post(5, size, sender.peer(receiver))).isTrue();
                lab.next(receiver).succeeded();
                lab.next(sender).succeeded();

                byte[] expected = new byte[size + 9];
                System.arraycopy(message, 0, expected, 7, size);
                assertThat(in.contents().mismatch(MemorySegment.ofArray(expected)))
                        .as("first wrong byte of %d into %s", size, targetKind)
                        .isEqualTo(-1);
            }
        }
    }

    @Test
    void readOnlyBufferCanBeSentButNotReceivedInto() {
        ByteBuffer readOnly = ByteBuffer.wrap(new byte[] {1, 2, 3}).asReadOnlyBuffer();
        sender.endpoint().sendTagged(readOnly, 1, 2, sender.peer(receiver), 1, 0);
        byte[] buffer = receiver.receive(2, 1, 0);

        lab.next(receiver).succeeded();
        assertThat(buffer).containsExactly(2, 3);
        assertThatThrownBy(() -> receiver.endpoint().receive(readOnly, 0, 1, ANY, 0))
                .hasMessageContaining("read-only");
    }

    @Test
    void confinedBufferWorksOnlyWhereNoOtherThreadCouldCopyIt() {
        Node alone = lab.node(hints -> hints.threading(Threading.DOMAIN).progress(Progress.MANUAL));
        Node shared = lab.automaticNode();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocateFrom(JAVA_BYTE, lab.bytes(LARGE));
            MemorySegment in = arena.allocate(LARGE);
            alone.endpoint().receiveTagged(in, 0, LARGE, ANY, 1, 0, 0);
            alone.endpoint().sendTagged(out, 0, LARGE, alone.peer(alone), 1, 0);
            assertThat(lab.next(alone, 2)).allSatisfy(Done::succeeded);
            assertThat(in.mismatch(out)).isEqualTo(-1);

            assertThatThrownBy(() -> shared.endpoint().receive(in, 0, 1, ANY, 0))
                    .hasMessageContaining("Arena.ofShared");
            assertThat(shared.endpoint().inject(out, 0, 1, shared.peer(alone))).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 20_000, LARGE})
    void closedReceiveBufferFailsOnlyItsReceive(int size) {
        Arena arena = Arena.ofShared();
        MemorySegment buffer = arena.allocate(size);
        receiver.endpoint().receiveTagged(buffer, 0, size, ANY, 1, 0, 1);
        arena.close();
        sender.endpoint().sendTagged(Arena.ofAuto().allocate(size), 0, size, sender.peer(receiver), 1, 1);

        assertThat(lab.next(receiver).code()).isEqualTo(ErrorCode.BAD_BUFFER);
        lab.next(sender).succeeded();
        assertThatThrownBy(() -> receiver.endpoint().receive(buffer, 0, 1, ANY, 0))
                .hasMessageContaining("closed");
        sender.send(new byte[1], receiver, 1, 2);
        receiver.receive(1, 1, 2);
        lab.next(receiver).succeeded();
    }

    @Test
    void closedSendBufferIsNeverDeliveredAsGood() {
        relyOn(Guarantee.FAILING_WITH_THE_BUFFER, Guarantee.WAITING_AT_THE_SENDER);
        Arena arena = Arena.ofShared();
        sender.endpoint().sendTagged(arena.allocate(LARGE), 0, LARGE, sender.peer(receiver), 1, 1);
        lab.settle();
        arena.close();
        receiver.endpoint().receiveTagged(Arena.ofAuto().allocate(LARGE), 0, LARGE, ANY, 1, 0, 1);

        assertThat(lab.next(sender).code()).isEqualTo(ErrorCode.BAD_BUFFER);
        assertThat(lab.next(receiver).error()).isNotNull();
    }

    @Test
    void fileThatWasTruncatedUnderItsMappingIsAnErrorAndNoCrash(@TempDir Path folder) throws IOException {
        MemorySegment hollow;
        try (FileChannel file = FileChannel.open(
                folder.resolve("file"), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            hollow = file.map(FileChannel.MapMode.READ_WRITE, 0, 4096, Arena.ofAuto());
            file.truncate(0);
        }
        long peer = sender.peer(receiver);

        assertThatThrownBy(() -> {
                    sender.endpoint().inject(hollow, 0, 4096, peer);
                    lab.settle();
                })
                .isInstanceOf(InternalError.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 300_001, 5_000_003})
    void buffersOfTheDomainCrossEachOtherAndOutliveIt(int size) {
        List<Node> sides = List.of(sender, receiver);
        List<ByteBuffer> out = sides.stream()
                .map(side -> side.domain().allocateBuffer(size).put(0, lab.bytes(size)))
                .toList();
        List<ByteBuffer> in =
                sides.stream().map(side -> side.domain().allocateBuffer(size)).toList();
        assertThat(in.getFirst()).isEqualTo(ByteBuffer.allocate(size));
        for (int side = 0; side < 2; side++) {
            Node node = sides.get(side);
            node.endpoint().receiveTagged(in.get(side), 0, size, ANY, 1, 0, 0);
            node.endpoint().sendTagged(out.get(side), 0, size, node.peer(sides.get(1 - side)), 1, 0);
        }
        sides.forEach(side -> assertThat(lab.next(side, 2)).allSatisfy(Done::succeeded));
        sides.forEach(lab::close);

        assertThat(in).isEqualTo(out.reversed());
    }

    @Test
    void domainMemoryIsZeroedAndEndsWithItsDomain() {
        DomainMemory freed = sender.domain().allocate(0);
        DomainMemory kept = sender.domain().allocate(10_000);
        assertThat(kept.segment().toArray(JAVA_BYTE)).hasSize(10_000).containsOnly(0);
        assertThatThrownBy(() -> sender.domain().allocate(1L << 60)).hasMessageContaining("" + (1L << 60));

        freed.close();
        assertThat(freed.segment().scope().isAlive()).isFalse();
        lab.close(sender);
        assertThat(kept.segment().scope().isAlive()).isFalse();
        kept.close();
    }
}
