package dev.weft.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.Capability;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import dev.weft.api.MemoryRegion;
import dev.weft.api.RegionOptions;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Wrong keys, rights and ranges. None touches memory, and the peers can talk afterwards. */
@Scenario(needs = Capability.RMA)
final class DenialScenarios extends OneSidedScenarios {
    private static final int SIZE = 64;

    DenialScenarios(Lab lab) {
        super(lab);
    }

    @Scenario
    void wrongKey(Backing backing) {
        MemoryRegion region = region(backing, LARGE);
        byte[] contents = fill(region.segment());
        for (int size : new int[] {8, LARGE}) {
            warmUp(region);
            assertBothDenied(size, region.address(), region.key() ^ 1L << 40);
        }
        assertSame(region.segment(), contents);
    }

    @Scenario
    void wrongRange(Backing backing) {
        MemorySegment memory = backing.allocate(receiver, 3 * SIZE);
        byte[] contents = fill(memory);
        MemoryRegion region = receiver.domain().register(memory.asSlice(SIZE, SIZE), RegionOptions.READ_WRITE);
        for (long address : new long[] {SIZE - 7, -1, 1L << 32, Long.MAX_VALUE - 3, Long.MIN_VALUE}) {
            warmUp(region);
            assertBothDenied(8, address, region.key());
        }
        assertBothDenied(LARGE, 0, region.key());
        assertSame(memory, contents);
        assertSame(memory.asSlice(2 * SIZE - 8, 8), read(8, region, SIZE - 8));
    }

    @Scenario
    void wrongRight(Backing backing) {
        MemoryRegion readable = region(backing, SIZE, RegionOptions.READ_ONLY);
        byte[] contents = fill(readable.segment());
        warmUp(readable);
        postWrite(new byte[8], readable, 0, Flags.NONE, 0);
        assertDenied();
        assertSame(readable.segment(), contents);

        MemoryRegion writable = region(backing, SIZE, RegionOptions.WRITE_ONLY);
        IntStream.range(0, 3).forEach(_ -> write(contents, writable, 0));
        byte[] copy = postRead(8, writable, 0, Flags.NONE, 0);
        assertDenied();
        assertThat(copy).containsOnly(0);
    }

    @Scenario(needs = Capability.ATOMIC)
    void atomicNeedsTheRightsOfWhatItDoesAndItsWholeRange(Backing backing) {
        MemorySegment result = Backing.HEAP.allocate(sender, 8);
        MemoryRegion readable = region(backing, 8, RegionOptions.READ_ONLY);
        warmUp(readable);
        postAdd(sender, 1, readable, null, Flags.NONE, 0);
        assertDenied();

        MemoryRegion writable = region(backing, 8, RegionOptions.WRITE_ONLY);
        for (int round = 0; round < 3; round++) {
            postAdd(sender, 1, writable, null, Flags.NONE, 0);
            lab.next(sender).succeeded();
        }
        postAdd(sender, 1, writable, result, Flags.NONE, 0);
        assertDenied();

        MemorySegment memory = backing.allocate(receiver, 8);
        MemoryRegion tooShort = receiver.domain().register(memory.asSlice(0, 7), RegionOptions.READ_WRITE);
        warmUp(tooShort);
        postAdd(sender, 1, tooShort, result, Flags.NONE, 0);
        assertDenied();
        assertThat(Stream.of(readable.segment(), writable.segment(), memory, result)
                        .map(OneSidedScenarios::firstWord))
                .containsExactly(0L, 3L, 0L, 0L);
    }

    @Scenario(needs = Capability.ATOMIC)
    void atomicOnNativeMemoryMustBeAligned() {
        for (Backing backing : List.of(Backing.NATIVE, Backing.DOMAIN)) {
            MemorySegment memory = backing.allocate(receiver, 16);
            MemoryRegion askew = receiver.domain().register(memory.asSlice(4), RegionOptions.READ_WRITE);
            warmUp(askew);
            postAdd(sender, 1, askew, null, Flags.NONE, 0);
            assertDenied();
            assertSame(memory, new byte[16]);
        }
    }

    @Scenario(needs = Capability.REMOTE_DATA)
    void deniedWriteBringsNoData() {
        postWrite(new byte[SIZE + 1], region(Backing.NATIVE, SIZE), 0, Flags.DATA, 1);
        assertDenied();
        assertThat(receiver.done()).isEmpty();
    }

    /** Where the protocol can name the culprit, the others succeed. Otherwise any may fail, but each ends once. */
    @Scenario
    void accessesAroundADeniedOneEachEndOnce(Backing backing) {
        MemoryRegion region = region(backing, 21 * SIZE);
        byte[] bytes = lab.bytes(SIZE);
        warmUp(region);
        for (int i = 0; i < 21; i++) {
            postWrite(bytes, region, i == 10 ? -1 : (long) i * SIZE, Flags.MORE, i);
        }
        List<Done> all = lab.next(sender, 21).stream()
                .sorted(Comparator.comparingLong(Done::context))
                .toList();

        assertThat(all).extracting(Done::context).doesNotHaveDuplicates();
        for (Done done : all) {
            if (done.context() != 10 && (done.error() == null || all.get(10).code() == ErrorCode.ACCESS)) {
                assertSame(region.segment().asSlice(done.succeeded().context() * SIZE, SIZE), bytes);
            }
        }
        recoverFrom(all.get(10));
    }

    @Scenario
    void endpointThatAskedOnlyToBeReadCannotBeWritten() {
        Node target = lab.node(hints -> hints.capabilities(Capability.RMA, Capability.REMOTE_READ));
        MemorySegment memory = Backing.NATIVE.allocate(target, 8);
        assertThatThrownBy(() -> target.domain().register(memory, RegionOptions.READ_WRITE))
                .isInstanceOf(UnsupportedOperationException.class)
                .hasMessageContaining("REMOTE_WRITE");
    }

    private void assertBothDenied(int size, long address, long key) {
        sender.endpoint().write(new byte[size], 0, size, sender.peer(receiver), address, key, 0, Flags.NONE, 0);
        assertDenied();
        byte[] copy = new byte[size];
        sender.endpoint().read(copy, 0, size, sender.peer(receiver), address, key, Flags.NONE, 0);
        assertDenied();
        assertSame(MemorySegment.ofArray(copy), new byte[size]);
    }
}
