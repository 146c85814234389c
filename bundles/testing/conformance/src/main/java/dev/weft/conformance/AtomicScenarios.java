package dev.weft.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Capability;
import dev.weft.api.Endpoint;
import dev.weft.api.Flags;
import dev.weft.api.Guarantee;
import dev.weft.api.Limit;
import dev.weft.api.MemoryRegion;
import dev.weft.api.RegionOptions;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Atomics that are allowed. */
@Scenario(
        needs = {Capability.ATOMIC, Capability.READ, Capability.WRITE, Capability.REMOTE_READ, Capability.REMOTE_WRITE})
final class AtomicScenarios extends OneSidedScenarios {
    private static final int ELEMENTS = 61;

    private final Random random = new Random(4);

    AtomicScenarios(Lab lab) {
        super(lab);
    }

    @Scenario
    void everyOperationOnEveryTypeAgreesWithTheModel(Backing backing) {
        relyOn(Guarantee.ALL_ATOMICS);
        MemoryRegion region = region(backing, (ELEMENTS + 2) * Long.BYTES);
        for (AtomicType type : AtomicType.values()) {
            for (AtomicOperation operation : AtomicOperation.values()) {
                if (operation.suits(type)) {
                    check(region, operation, type, ELEMENTS, true);
                    check(region, operation, type, 1, operation.compares() || operation == AtomicOperation.READ);
                }
            }
        }
    }

    @Scenario
    void longestAtomicWorksAndALongerOneIsRefused() {
        relyOn(Guarantee.ALL_ATOMICS);
        int count = (int) (sender.limits().get(Limit.ATOMIC_SIZE) / Long.BYTES);
        MemoryRegion region = region(Backing.NATIVE, (count + 3) * Long.BYTES);
        check(region, AtomicOperation.SUM, AtomicType.INT64, count, false);
        check(region, AtomicOperation.SWAP_IF_LESS, AtomicType.INT64, count, true);
        assertThatThrownBy(() -> check(region, AtomicOperation.SUM, AtomicType.INT64, count + 1, false))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("not " + (count + 1) * Long.BYTES);
    }

    @Scenario
    void operationThatSuitsNeitherItsCallNorItsTypeIsRefused() {
        MemoryRegion region = region(Backing.NATIVE, 24);
        assertThatThrownBy(() -> check(region, AtomicOperation.BITWISE_OR, AtomicType.DOUBLE, 1, true))
                .hasMessage("BITWISE_OR is not for DOUBLE");
        for (AtomicOperation operation : List.of(AtomicOperation.READ, AtomicOperation.SWAP_IF_EQUAL)) {
            assertThatThrownBy(() -> check(region, operation, AtomicType.INT8, 1, false))
                    .hasMessage(operation + " is not for this call");
        }
    }

    @Scenario
    void completionsDescribeTheAtomicAndAnInjectedOneHasNone(Backing backing) {
        MemoryRegion region = region(backing, 8);
        MemorySegment result = Backing.NATIVE.allocate(sender, 8);
        long peer = sender.peer(receiver);
        for (int round = 1; round <= 3; round++) {
            long sum = 11L * round;
            postAdd(sender, 1, region, null, Flags.NONE, 1);
            assertThat(lab.next(sender)).isEqualTo(Done.success(1, Flags.ATOMIC | Flags.WRITE, 8, 0, 0, peer));
            postAdd(sender, 10, region, null, Flags.INJECT, 2);
            lab.pollUntil(() -> firstWord(region.segment()) == sum);
            postAdd(sender, 0, region, result, Flags.NONE, 3);
            assertThat(lab.next(sender)).isEqualTo(Done.success(3, Flags.ATOMIC | Flags.READ, 8, 0, 0, peer));
            assertThat(firstWord(result)).isEqualTo(sum);
        }
    }

    /** Native memory is registered in a domain for each thread, so that only the hardware keeps them apart. */
    @Scenario
    void threadsThatAddToOneWordEachGetTicketsOfTheirOwn(Backing backing)
            throws InterruptedException, ExecutionException {
        int each = 500;
        Node owner = lab.automaticNode();
        MemorySegment word = backing.allocate(owner, 8);
        List<Callable<long[]>> adders = new ArrayList<>();
        for (int thread = 0; thread < 3; thread++) {
            Node target =
                    thread == 0 || (backing == Backing.HEAP && !owner.isOfConnections()) ? owner : lab.automaticNode();
            if (backing != Backing.HEAP || target.equals(owner)) {
                Node adder = lab.automaticNode();
                lab.link(adder, target);
                MemoryRegion region = target.domain().register(word, RegionOptions.READ_WRITE);
                adders.add(() -> takeTickets(adder, adder.peer(target), region, each));
            }
        }
        LongStream.Builder tickets = LongStream.builder();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (Future<long[]> taken : threads.invokeAll(adders)) {
                LongStream.of(taken.get()).forEach(tickets);
            }
        }
        assertThat(tickets.build().sorted().toArray())
                .isEqualTo(LongStream.range(0, (long) adders.size() * each).toArray());
    }

    private static long[] takeTickets(Node node, long peer, MemoryRegion region, int count)
            throws InterruptedException {
        MemorySegment one = MemorySegment.ofArray(new long[] {1});
        long[] tickets = new long[count];
        MemorySegment results = MemorySegment.ofArray(tickets);
        int batch = 50;
        for (int i = 0; i < count; i++) {
            assertThat(node.endpoint()
                            .fetchAtomic(
                                    AtomicOperation.SUM,
                                    AtomicType.UINT64,
                                    1,
                                    one,
                                    0,
                                    results,
                                    8L * i,
                                    peer,
                                    region.address(),
                                    region.key(),
                                    Flags.NONE,
                                    0))
                    .isTrue();
            for (int waiting = (i + 1) % batch == 0 ? batch : 0; waiting > 0; waiting--) {
                node.await().succeeded();
            }
        }
        return tickets;
    }

    /** The elements lie between two that must not change. */
    private void check(MemoryRegion region, AtomicOperation operation, AtomicType type, int count, boolean fetches) {
        AtomicModel model = new AtomicModel(type);
        Supplier<long[]> samples = () -> LongStream.generate(() -> model.sample(random))
                .limit(count + 2L)
                .toArray();
        long[] before = samples.get();
        long[] operands = samples.get();
        long[] compared = samples.get();
        long[] after = before.clone();
        IntStream.rangeClosed(1, count)
                .forEach(i -> after[i] = model.apply(operation, before[i], operands[i], compared[i]));
        int size = type.size();
        MemorySegment target = region.segment().asSlice(0, (count + 2L) * size).copyFrom(model.pack(before));
        MemorySegment out = model.pack(operands);
        MemorySegment against = model.pack(compared);
        MemorySegment results = model.pack(before);
        results.asSlice(size, (long) count * size).fill((byte) 0x55);

        Endpoint endpoint = sender.endpoint();
        long peer = sender.peer(receiver);
        long address = region.address() + size;
        if (!fetches) {
            endpoint.atomic(operation, type, count, out, size, peer, address, region.key(), Flags.NONE, 0);
        } else if (operation.compares()) {
            endpoint.compareAtomic(
                    operation,
                    type,
                    count,
                    out,
                    size,
                    against,
                    size,
                    results,
                    size,
                    peer,
                    address,
                    region.key(),
                    Flags.NONE,
                    0);
        } else {
            endpoint.fetchAtomic(
                    operation, type, count, out, size, results, size, peer, address, region.key(), Flags.NONE, 0);
        }
        out.fill((byte) 0); // both were copied
        against.fill((byte) 0);
        lab.next(sender).succeeded();

        assertThat(model.unpack(target)).as("%s on %s", operation, type).isEqualTo(after);
        if (fetches) {
            assertThat(model.unpack(results))
                    .as("results of %s on %s", operation, type)
                    .isEqualTo(before);
        }
    }
}
