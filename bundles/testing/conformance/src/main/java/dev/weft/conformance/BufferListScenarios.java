package dev.weft.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.BufferList;
import dev.weft.api.Capability;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import dev.weft.api.Limit;
import dev.weft.api.MemoryRegion;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Operations that gather and scatter. */
final class BufferListScenarios extends OneSidedScenarios {
    private final Random random = new Random(3);

    BufferListScenarios(Lab lab) {
        super(lab);
    }

    @Scenario
    void messageIsGatheredAndScatteredAtOtherCuts() {
        for (int size : possible(0, 5, 40, 1000, 20_000, 100_000, LARGE)) {
            for (int pieces : new int[] {1, 3, (int) sender.limits().get(Limit.TRANSMIT_VECTORS)}) {
                byte[] message = lab.bytes(size);
                BufferList in = cut(receiver, new byte[size], (int)
                        Math.min(pieces + 1, receiver.limits().get(Limit.RECEIVE_VECTORS)));
                assertThat(receiver.endpoint().receive(in, ANY, 0, 0, Flags.NONE, 0))
                        .isTrue();
                assertThat(sender.endpoint()
                                .send(cut(sender, message, pieces), sender.peer(receiver), 0, 0, Flags.NONE, 0))
                        .isTrue();
                assertThat(lab.next(receiver).succeeded().length()).isEqualTo(size);
                lab.next(sender).succeeded();
                assertSame(joined(in), message);
            }
        }
    }

    @Scenario
    void injectedListIsCopiedAndAShortListHoldsTheStart() {
        byte[] message = lab.bytes(50);
        BufferList out = cut(sender, message, 3);
        sender.endpoint().send(out, sender.peer(receiver), 0, 0, Flags.INJECT, 0);
        out.pieces().forEach(piece -> piece.fill((byte) 0));
        lab.glance();
        BufferList in = cut(receiver, new byte[30], 3);
        receiver.endpoint().receive(in, ANY, 0, 0, Flags.NONE, 0);
        assertThat(lab.next(receiver).code()).isEqualTo(ErrorCode.TRUNCATED);
        assertSame(joined(in), Arrays.copyOf(message, 30));
    }

    @Scenario(needs = Capability.RMA)
    void writeGathersAndReadScatters(Backing backing) {
        MemoryRegion region = region(backing, LARGE);
        for (int size : new int[] {5, 1000, 20_000, LARGE}) {
            byte[] bytes = lab.bytes(size);
            sender.endpoint()
                    .write(
                            cut(sender, bytes, 4),
                            sender.peer(receiver),
                            region.address(),
                            region.key(),
                            0,
                            Flags.NONE,
                            0);
            lab.next(sender).succeeded();
            assertSame(region.segment().asSlice(0, size), bytes);
            BufferList copy = cut(sender, new byte[size], 3);
            sender.endpoint().read(copy, sender.peer(receiver), region.address(), region.key(), Flags.NONE, 0);
            lab.next(sender).succeeded();
            assertSame(joined(copy), bytes);
        }
    }

    @Scenario
    void tooManyPiecesAndAReadOnlyOneAreRefused() {
        int most = (int) sender.limits().get(Limit.TRANSMIT_VECTORS);
        BufferList tooMany = new BufferList(Collections.nCopies(most + 1, MemorySegment.ofArray(new byte[1])));
        assertThatThrownBy(() -> sender.endpoint().send(tooMany, sender.peer(receiver), 0, 0, Flags.NONE, 0))
                .hasMessageContaining("limit of " + most);
        BufferList fixed = BufferList.of(
                MemorySegment.ofArray(new byte[1]),
                MemorySegment.ofArray(new byte[1]).asReadOnly());
        assertThatThrownBy(() -> receiver.endpoint().receive(fixed, ANY, 0, 0, Flags.NONE, 0))
                .hasMessageContaining("read-only");
    }

    /** Copies the bytes into pieces of all kinds of memory, of which some may be empty. */
    private BufferList cut(Node owner, byte[] bytes, int count) {
        int[] ends = IntStream.concat(random.ints(count - 1L, 0, bytes.length + 1), IntStream.of(0, bytes.length))
                .sorted()
                .toArray();
        List<MemorySegment> wholes = Stream.of(Backing.values())
                .map(backing -> backing.allocate(owner, bytes.length).copyFrom(MemorySegment.ofArray(bytes)))
                .toList();
        return new BufferList(IntStream.range(0, count)
                .mapToObj(i -> wholes.get(i % wholes.size()).asSlice(ends[i], (long) ends[i + 1] - ends[i]))
                .toList());
    }

    private static MemorySegment joined(BufferList list) {
        ByteBuffer all = ByteBuffer.allocate((int) list.byteSize());
        list.pieces().forEach(piece -> all.put(piece.toArray(ValueLayout.JAVA_BYTE)));
        return MemorySegment.ofArray(all.array());
    }
}
