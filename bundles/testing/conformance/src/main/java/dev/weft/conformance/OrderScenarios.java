package dev.weft.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Capability;
import dev.weft.api.Endpoint;
import dev.weft.api.MessageOrder;
import dev.weft.api.RegionOptions;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Each promise of order, shown by two operations on the same bytes of the receiver with no wait between them. The first
 * is as slow as its kind can be, and the second is short.
 */
final class OrderScenarios extends OneSidedScenarios {
    private enum Kind {
        SEND,
        WRITE,
        READ,
        ATOMIC_WRITE,
        ATOMIC_READ;

        boolean reads() {
            return this == READ || this == ATOMIC_READ;
        }
    }

    OrderScenarios(Lab lab) {
        super(lab);
    }

    @Scenario
    void laterNeverOvertakesEarlier(MessageOrder order) {
        String[] sides = order.name().replaceFirst("^(RMA|ATOMIC)_", "").split("_AFTER_", 2);
        for (Kind earlier : kinds(order, sides[1])) {
            for (Kind later : kinds(order, sides[0])) {
                for (Backing backing : Backing.values()) {
                    check(earlier, later, backing);
                }
            }
        }
    }

    /** A promise about operations that the offer lacks holds, since there are none. */
    private List<Kind> kinds(MessageOrder order, String side) {
        boolean rma = has(Capability.RMA) && !order.name().startsWith("ATOMIC_");
        boolean atomic = has(Capability.ATOMIC) && !order.name().startsWith("RMA_");
        return Stream.of(Kind.values())
                .filter(kind -> kind.name().endsWith(side))
                .filter(kind -> kind == Kind.SEND || (kind.name().startsWith("ATOMIC_") ? atomic : rma))
                .toList();
    }

    private void check(Kind earlier, Kind later, Backing backing) {
        // A large message is matched in order, but its bytes may come later.
        int longest = earlier == Kind.READ || earlier == Kind.WRITE ? 400_000 : 256;
        MemorySegment memory = backing.allocate(receiver, longest);
        long key = earlier == Kind.SEND && later == Kind.SEND
                ? 0
                : receiver.domain().register(memory, RegionOptions.READ_WRITE).key();
        for (int size : new int[] {8, longest, 8, Math.min(longest, 20_000), longest}) {
            MemorySegment range = memory.asSlice(0, size).fill((byte) 1);
            MemorySegment first = MemorySegment.ofArray(new byte[size]).fill((byte) 2);
            MemorySegment second = MemorySegment.ofArray(new byte[8]).fill((byte) 3);
            post(earlier, first, memory, 0, key);
            post(later, second, memory, size - 8, key);
            boolean bothRead = earlier.reads() && later.reads();
            lab.pollUntil(() -> {
                if (bothRead && last(range) < Byte.MAX_VALUE) {
                    range.set(ValueLayout.JAVA_BYTE, size - 1, (byte) (last(range) + 1));
                }
                return sender.done().size() == 2;
            });
            assertThat(lab.next(sender, 2)).allSatisfy(Done::succeeded);
            assertThat(lab.next(receiver, Collections.frequency(List.of(earlier, later), Kind.SEND)))
                    .allSatisfy(Done::succeeded);

            String what = later + " after " + earlier + " of " + size + " bytes of " + backing + " memory";
            if (bothRead) {
                assertThat(last(second)).as(what).isGreaterThanOrEqualTo(last(first));
            } else if (earlier.reads()) {
                assertThat(last(first)).as(what).isEqualTo((byte) 1);
            } else {
                assertThat(last(later.reads() ? second : range)).as(what).isEqualTo((byte) (later.reads() ? 2 : 3));
            }
        }
    }

    private void post(Kind kind, MemorySegment local, MemorySegment memory, long at, long key) {
        Endpoint endpoint = sender.endpoint();
        long peer = sender.peer(receiver);
        int size = (int) local.byteSize();
        assertThat(
                        switch (kind) {
                            case SEND ->
                                receiver.endpoint().receive(memory, at, size, ANY, 0)
                                        && endpoint.send(local, 0, size, peer, 0);
                            case WRITE -> endpoint.write(local, 0, size, peer, at, key, 0);
                            case READ -> endpoint.read(local, 0, size, peer, at, key, 0);
                            case ATOMIC_WRITE ->
                                endpoint.atomic(
                                        AtomicOperation.WRITE, AtomicType.INT8, size, local, 0, peer, at, key, 0, 0);
                            case ATOMIC_READ ->
                                endpoint.fetchAtomic(
                                        AtomicOperation.READ,
                                        AtomicType.INT8,
                                        size,
                                        local,
                                        0,
                                        local,
                                        0,
                                        peer,
                                        at,
                                        key,
                                        0,
                                        0);
                        })
                .isTrue();
    }

    private static byte last(MemorySegment memory) {
        return memory.get(ValueLayout.JAVA_BYTE, memory.byteSize() - 1);
    }
}
