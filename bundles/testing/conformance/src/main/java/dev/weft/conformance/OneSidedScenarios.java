package dev.weft.conformance;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Endpoint;
import dev.weft.api.ErrorCode;
import dev.weft.api.Event;
import dev.weft.api.Flags;
import dev.weft.api.MemoryRegion;
import dev.weft.api.RegionOptions;
import java.lang.foreign.MemorySegment;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Scenarios in which the sender reaches into the receiver's regions. */
abstract class OneSidedScenarios extends Scenarios {
    OneSidedScenarios(Lab lab) {
        super(lab);
    }

    MemoryRegion region(Backing backing, int size) {
        return region(backing, size, RegionOptions.READ_WRITE);
    }

    MemoryRegion region(Backing backing, int size, RegionOptions options) {
        return receiver.domain().register(backing.allocate(receiver, size), options);
    }

    /** Gives the memory seeded contents, and returns them. */
    byte[] fill(MemorySegment memory) {
        byte[] bytes = lab.bytes((int) memory.byteSize());
        MemorySegment.copy(bytes, 0, memory, JAVA_BYTE, 0, bytes.length);
        return bytes;
    }

    void postWrite(byte[] bytes, MemoryRegion region, long offset, int flags, long context) {
        long address = region.address() + offset;
        assertThat(sender.endpoint()
                        .write(
                                bytes,
                                0,
                                bytes.length,
                                sender.peer(receiver),
                                address,
                                region.key(),
                                context,
                                flags,
                                context))
                .isTrue();
    }

    byte[] postRead(int size, MemoryRegion region, long offset, int flags, long context) {
        byte[] bytes = new byte[size];
        long address = region.address() + offset;
        assertThat(sender.endpoint().read(bytes, 0, size, sender.peer(receiver), address, region.key(), flags, context))
                .isTrue();
        return bytes;
    }

    /** Adds to the region's first 64-bit word, and gives its earlier value to {@code result} if there is one. */
    void postAdd(Node from, long amount, MemoryRegion region, @Nullable MemorySegment result, int flags, long context) {
        MemorySegment operand = MemorySegment.ofArray(new long[] {amount});
        Endpoint endpoint = from.endpoint();
        long peer = from.peer(receiver);
        assertThat(
                        result == null
                                ? endpoint.atomic(
                                        AtomicOperation.SUM,
                                        AtomicType.INT64,
                                        1,
                                        operand,
                                        0,
                                        peer,
                                        region.address(),
                                        region.key(),
                                        flags,
                                        context)
                                : endpoint.fetchAtomic(
                                        AtomicOperation.SUM,
                                        AtomicType.INT64,
                                        1,
                                        operand,
                                        0,
                                        result,
                                        0,
                                        peer,
                                        region.address(),
                                        region.key(),
                                        flags,
                                        context))
                .isTrue();
    }

    void write(byte[] bytes, MemoryRegion region, long offset) {
        postWrite(bytes, region, offset, Flags.NONE, 0);
        lab.next(sender).succeeded();
    }

    byte[] read(int size, MemoryRegion region, long offset) {
        byte[] bytes = postRead(size, region, offset, Flags.NONE, 0);
        lab.next(sender).succeeded();
        return bytes;
    }

    /** Reads a few times, after which a provider that can reach the region directly does. */
    void warmUp(MemoryRegion region) {
        IntStream.range(0, 3).forEach(_ -> read(1, region, 0));
    }

    /** Checks that the sender's one outstanding operation is denied, and that the two can still talk. */
    void assertDenied() {
        recoverFrom(lab.next(sender));
    }

    void recoverFrom(Done denial) {
        assertThat(denial.code()).isIn(ErrorCode.ACCESS, ErrorCode.PEER_UNREACHABLE, ErrorCode.PROTOCOL);
        if (denial.code() != ErrorCode.ACCESS && sender.isOfConnections()) {
            lab.nextEvent(sender, Event.Ended.class);
            lab.nextEvent(receiver, Event.Ended.class);
            reopen(UnaryOperator.identity(), UnaryOperator.identity());
        }
        assertDelivers(sender, receiver, 8);
    }

    static long firstWord(MemorySegment memory) {
        return memory.get(JAVA_LONG, 0);
    }
}
