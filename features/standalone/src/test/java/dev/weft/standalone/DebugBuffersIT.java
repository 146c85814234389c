package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.BufferList;
import dev.weft.api.Endpoint;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import dev.weft.api.RegionOptions;
import dev.weft.conformance.Done;
import dev.weft.conformance.Node;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the debug hook finds, and does not find, about buffers. */
@Timeout(30)
class DebugBuffersIT extends Debugged {
    private static final int SIZE = 1000;

    @ParameterizedTest
    @ValueSource(strings = {"array", "heap buffer", "direct buffer", "read-only", "longs", "confined", "pieces"})
    void changedSendIsFoundWithItsPost(String kind) {
        try (Arena arena = Arena.ofConfined()) {
            byte[] array = new byte[SIZE];
            MemorySegment memory = switch (kind) {
                case "direct buffer", "confined" -> arena.allocate(SIZE);
                case "longs" -> MemorySegment.ofArray(new long[SIZE]);
                default -> MemorySegment.ofArray(array);
            };
            Endpoint from = a.endpoint();
            for (int changed : new int[] {99, 900, 100, 899}) {
                switch (kind) {
                    case "array" -> from.send(array, 100, 800, toB, 1, 0, HELD, 0);
                    case "heap buffer", "direct buffer" ->
                        from.send(memory.asByteBuffer().slice(60, 900), 40, 800, toB, 1, 0, HELD, 0);
                    case "read-only" ->
                        from.send(ByteBuffer.wrap(array).asReadOnlyBuffer(), 100, 800, toB, 1, 0, HELD, 0);
                    case "pieces" ->
                        from.send(BufferList.of(memory.asSlice(100, 7), memory.asSlice(107, 793)), toB, 1, 0, HELD, 0);
                    default -> from.send(memory, 100, 800, toB, 1, 0, HELD, 0);
                }
                memory.set(ValueLayout.JAVA_BYTE, changed, (byte) 1);
                lab.next(a).succeeded();
            }
        }
        assertThat(found()).containsExactly("changed 2");
        assertThat(warnings.all())
                .singleElement()
                .asString()
                .contains(
                        "between its bytes 0 and 12",
                        "send of 800 bytes to " + b.endpoint().address().text())
                .containsPattern("endpoint \\d+\n    at [\\w.]+DebugBuffersIT.changedSendIsFoundWithItsPost");
    }

    @Test
    void changedReceiveIsFoundWhereNoMessageCoversIt() {
        b.receive(SIZE, 1, 1)[500] = 1;
        b.receive(SIZE, 2, 2);
        a.send(lab.bytes(101), b, 1, 0);
        a.send(lab.bytes(101), b, 2, 0);
        lab.next(b, 2);
        assertThat(found()).containsExactly("changed 1");
        b.receive(SIZE, 3, 3)[0] = 1;
        b.endpoint().cancel(3);
        assertThat(found()).containsExactly("changed 2");
    }

    @Test
    void bytesPostedAgainAreFoundThroughAnyViewAndEndpoint() {
        byte[] array = new byte[SIZE];
        String first = nextLine();
        a.endpoint().receiveTagged(array, 100, 100, ANY, 1, 0, 0);
        a.endpoint().receiveTagged(MemorySegment.ofArray(array).asSlice(200), 0, 100, ANY, 1, 0, 0);
        a.endpoint().receiveTagged(ByteBuffer.wrap(array).slice(50, 50), 0, 50, ANY, 1, 0, 0);
        a.endpoint().receiveTagged(new byte[SIZE], 100, 100, ANY, 1, 0, 0);
        a.endpoint().receiveTagged(array, 150, 0, ANY, 1, 0, 0);
        a.endpoint().receive(array, 150, 10, ANY, 1, 0, Flags.TAGGED | Flags.PEEK, 0);
        assertThat(found()).isEmpty();

        String second = nextLine();
        b.endpoint().receiveTagged(MemorySegment.ofArray(array).asSlice(190), 9, 1, ANY, 1, 0, 0);
        assertThat(records("findings"))
                .singleElement()
                .extracting(row -> row.get("site"))
                .isEqualTo(second);
        assertThat(warnings.all()).singleElement().asString().containsSubsequence("[reposted]", second, first);

        ByteBuffer direct = ByteBuffer.allocateDirect(SIZE);
        MemorySegment segment = MemorySegment.ofBuffer(direct);
        a.endpoint().send(direct, 10, 10, toB, 2, 0, HELD, 0);
        a.endpoint().receive(BufferList.of(segment.asSlice(0, 10), segment.asSlice(20)), ANY, 0, 0, Flags.NONE, 0);
        assertThat(found()).hasSize(1);
        a.endpoint().read(segment, 19, 1, toB, 0, 0, 0);
        a.endpoint().inject(segment, 25, 1, toB);
        assertThat(found()).containsExactly("reposted 1", "reposted 1", "reposted 1");
    }

    @Test
    void sendsShareBytesAndInjectsAndOperandsAreFreeOnReturn() {
        MemorySegment memory = Arena.ofAuto().allocate(SIZE, 8);
        long key = b.domain()
                .register(Arena.ofAuto().allocate(SIZE, 8), RegionOptions.READ_WRITE)
                .key();
        Endpoint from = a.endpoint();
        from.send(memory, 100, 100, toB, 1, 0, HELD, 0);
        from.send(memory, 150, 100, toB, 1, 0, HELD, 0);
        from.write(memory, 100, 100, toB, 0, key, 0);
        from.send(memory, 0, 8, toB, 1, 0, HELD | Flags.INJECT | Flags.COMPLETION, 0);
        from.atomic(AtomicOperation.SUM, AtomicType.INT64, 1, memory, 8, toB, 0, key, Flags.NONE, 0);
        from.fetchAtomic(AtomicOperation.SUM, AtomicType.INT64, 1, memory, 16, memory, 24, toB, 0, key, Flags.NONE, 0);
        memory.asSlice(0, 24).fill((byte) 1);
        from.receive(memory, 0, 24, ANY, 0);
        assertThat(outstanding()).isEqualTo(7);
        assertThat(found()).isEmpty();

        from.fetchAtomic(AtomicOperation.SUM, AtomicType.INT64, 1, memory, 32, memory, 24, toB, 0, key, Flags.NONE, 0);
        lab.next(a, 7).forEach(Done::succeeded);
        assertThat(found()).as("two fetches into one place").containsExactly("reposted 1");
    }

    @Test
    void multiReceiveGivesItsMessagesBackOneByOne() {
        byte[] buffer = new byte[1 << 20];
        b.endpoint().receive(buffer, 0, buffer.length, ANY, 0, 0, Flags.MULTI_RECEIVE, 5);
        for (int i = 0; i < 3; i++) {
            a.endpoint().inject(lab.bytes(50), 0, 50, toB);
            int at = (int) lab.next(b).offset();
            buffer[at]++;
            b.endpoint().send(buffer, at, 50, toA, 1, 0, HELD, 0);
            assertThat(lab.next(b).succeeded().context()).isZero();
        }
        assertThat(found()).isEmpty();
        b.endpoint().receive(buffer, 0, SIZE, ANY, 0, 0, Flags.MULTI_RECEIVE, 5);
        assertThat(found()).containsExactly("reposted 1", "context 1");
        b.endpoint().cancel(5);
        b.endpoint().cancel(5);
        assertThat(outstanding()).isZero();
    }

    @Test
    void closedArenaIsFoundAndTheOperationFailsAsItWould() {
        try (Arena arena = Arena.ofConfined()) {
            b.endpoint().receive(arena.allocate(SIZE), 0, SIZE, ANY, 1);
        }
        a.endpoint().inject(new byte[8], 0, 8, toB);
        assertThat(lab.next(b).code()).isEqualTo(ErrorCode.BAD_BUFFER);
        assertThat(found()).containsExactly("freed 1");
    }

    @Test
    void confinedBufferMayEndOnAnotherThread() throws Exception {
        try (Arena arena = Arena.ofConfined()) {
            a.endpoint().send(arena.allocate(SIZE), 0, SIZE, toB, 1, 0, HELD, 1);
            Thread.ofPlatform().start(a.endpoint()::close).join();
        }
        assertThat(lab.next(a).code()).isEqualTo(ErrorCode.CANCELLED);
        assertThat(found()).containsExactly("closed 1");
    }

    @Test
    void bufferOfMoreThanTwoGibibytesIsSampledToItsLastByte(@TempDir Path folder) throws IOException {
        long size = (2L << 30) + 5;
        try (Arena arena = Arena.ofConfined();
                FileChannel sparse = FileChannel.open(
                        folder.resolve("sparse"),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE)) {
            MemorySegment huge = sparse.map(FileChannel.MapMode.READ_WRITE, 0, size, arena);
            a.endpoint().sendTagged(huge, 0, size, toB, 1, 1);
            huge.set(ValueLayout.JAVA_BYTE, size - 1, (byte) 1);
            a.endpoint().close();
        }
        assertThat(found()).containsExactly("closed 1", "changed 1");
        assertThat(warnings.all().getLast()).contains(" and " + (size - 1));
    }

    @Test
    void tensOfThousandsOfOperationsAreFollowedAndForgotten() {
        int each = Math.min(b.limits().receives(), 10_000);
        byte[] slots = new byte[30_000 + each];
        List<Node> nodes =
                Stream.generate(lab::node).limit(Math.ceilDiv(30_000, each)).toList();
        int count = 0;
        for (Node node : nodes) {
            for (int i = 0; i < each; i++) {
                assertThat(node.endpoint().receiveTagged(slots, count++, 1, ANY, i, 0, count))
                        .isTrue();
            }
        }
        assertThat(outstanding()).isEqualTo(count);
        assertThat(found()).isEmpty();
        nodes.forEach(lab::close);
        assertThat(found()).containsExactly("closed " + count);
        assertThat(warnings.all()).hasSize(1);
        assertThat(outstanding()).isZero();
    }
}
