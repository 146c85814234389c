package dev.weft.conformance;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Capability;
import dev.weft.api.EndpointType;
import dev.weft.api.Flags;
import dev.weft.api.MemoryRegion;
import dev.weft.api.RegionOptions;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads and writes that are allowed. */
@Scenario(needs = {Capability.RMA, Capability.READ, Capability.WRITE, Capability.REMOTE_READ, Capability.REMOTE_WRITE})
final class RmaScenarios extends OneSidedScenarios {
    RmaScenarios(Lab lab) {
        super(lab);
    }

    @Scenario
    void completionsDescribeTheAccessAndTheTargetSeesNone(Backing backing) {
        MemoryRegion region = region(backing, 100);
        long peer = sender.peer(receiver);
        for (int round = 0; round < 3; round++) {
            postWrite(new byte[30], region, 5, Flags.NONE, 11);
            assertThat(lab.next(sender)).isEqualTo(Done.success(11, Flags.WRITE, 30, 0, 0, peer));
            postRead(40, region, 5, Flags.NONE, 12);
            assertThat(lab.next(sender)).isEqualTo(Done.success(12, Flags.READ, 40, 0, 0, peer));
        }
        assertDelivers(sender, receiver, 1);
    }

    @Scenario
    void everySizeIsInPlaceWhenItCompletes(Backing backing) {
        MemoryRegion region = region(backing, 2 * LARGE + 20);
        IntStream large =
                IntStream.rangeClosed(7, 21).flatMap(bit -> IntStream.of((1 << bit) - 1, 1 << bit, (1 << bit) + 1));
        for (int size : IntStream.concat(IntStream.rangeClosed(0, 66), large).toArray()) {
            MemorySegment around = region.segment().asSlice(0, size + 16L);
            byte[] expected = fill(around);
            byte[] bytes = lab.bytes(size);
            System.arraycopy(bytes, 0, expected, 7, size);
            write(bytes, region, 7);
            assertSame(around, expected);
            assertSame(around.asSlice(3, size), read(size, region, 3));
        }
    }

    @Scenario
    void everyKindOfBufferReachesEveryKindOfMemory(TestBuffer.Kind kind) {
        long peer = sender.peer(receiver);
        for (Backing backing :
                Stream.of(Backing.values()).filter(each -> each.suits(offer())).toList()) {
            for (int size : new int[] {3, 5000, 300_001}) {
                MemoryRegion region = region(backing, size);
                TestBuffer local = TestBuffer.of(kind, sender, size + 9);
                byte[] expected = fill(local.contents());
                assertThat(local.write().post(5, size, peer, region.address(), region.key()))
                        .isTrue();
                lab.next(sender).succeeded();
                assertSame(region.segment(), Arrays.copyOfRange(expected, 5, 5 + size));

                System.arraycopy(fill(region.segment()), 0, expected, 2, size);
                assertThat(local.read().post(2, size, peer, region.address(), region.key()))
                        .isTrue();
                lab.next(sender).succeeded();
                assertSame(local.contents(), expected);
            }
        }
    }

    @Scenario(needs = Capability.REMOTE_DATA)
    void writeWithDataCompletesAtTheTargetOnceItsBytesAreThereAndUsesNoReceive(Backing backing) {
        long from = receiver.peer(sender);
        MemoryRegion region = region(backing, LARGE);
        warmUp(region);
        receiver.receiveUntagged(1, 5);
        for (int size : new int[] {0, 8, 5000, 100_000, LARGE}) {
            byte[] bytes = lab.bytes(size);
            postWrite(bytes, region, 0, Flags.DATA, ~size);
            assertThat(lab.next(receiver))
                    .isEqualTo(Done.success(0, Flags.REMOTE_WRITE | Flags.DATA, size, 0, ~size, from));
            assertSame(region.segment().asSlice(0, size), bytes);
            lab.next(sender).succeeded();
        }
        assertThat(receiver.endpoint().cancel(5)).isTrue();
    }

    @Scenario
    void injectedWriteFreesItsBufferAtOnceAndDoesNotComplete(Backing backing) {
        MemoryRegion region = region(backing, sender.limits().injectSize());
        for (int round = 0; round < 3; round++) {
            byte[] bytes = lab.bytes(sender.limits().injectSize());
            byte[] scratch = bytes.clone();
            postWrite(scratch, region, 0, Flags.INJECT, 1);
            Arrays.fill(scratch, (byte) 0);
            lab.pollUntil(() -> region.segment().mismatch(MemorySegment.ofArray(bytes)) == -1);
            postRead(1, region, 0, Flags.NONE, 2);
            assertThat(lab.next(sender).succeeded().context()).isEqualTo(2);
        }
    }

    @Scenario
    void hundredsOfAccessesAtOnceEachEndOnce(Backing backing) {
        int count = 300;
        int size = 9000;
        MemoryRegion written = region(backing, count * size);
        MemoryRegion source = region(backing, count * size);
        fill(source.segment());
        byte[] bytes = lab.bytes(count * size);
        List<byte[]> copies = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            postWrite(
                    Arrays.copyOfRange(bytes, i * size, (i + 1) * size), written, (long) i * size, Flags.NONE, 2L * i);
            copies.add(postRead(size, source, (long) i * size, Flags.NONE, 2L * i + 1));
        }
        assertThat(lab.next(sender, 2 * count))
                .extracting(done -> done.succeeded().context())
                .doesNotHaveDuplicates();
        assertSame(written.segment(), bytes);
        IntStream.range(0, count)
                .forEach(i -> assertSame(source.segment().asSlice((long) i * size, size), copies.get(i)));
    }

    @Scenario
    void bothSidesReadAndWriteEachOtherAtOnce() {
        int size = 4 * LARGE;
        Map<Node, MemoryRegion> regions = new HashMap<>();
        for (Node node : List.of(sender, receiver)) {
            regions.put(
                    node, node.domain().register(Backing.NATIVE.allocate(node, 3 * size), RegionOptions.READ_WRITE));
        }
        byte[] ofSender = fill(requireNonNull(regions.get(sender)).segment().asSlice(0, size));
        byte[] ofReceiver = fill(requireNonNull(regions.get(receiver)).segment().asSlice(0, size));
        for (Node node : List.of(sender, receiver)) {
            Node other = node.equals(sender) ? receiver : sender;
            MemorySegment own = requireNonNull(regions.get(node)).segment();
            MemoryRegion far = requireNonNull(regions.get(other));
            node.endpoint().read(own, size, size, node.peer(other), far.address(), far.key(), 0);
            node.endpoint().write(own, 0, size, node.peer(other), far.address() + 2L * size, far.key(), 0);
        }
        regions.keySet().forEach(node -> assertThat(lab.next(node, 2)).allSatisfy(Done::succeeded));
        regions.forEach((node, region) -> {
            assertSame(region.segment().asSlice(size, size), node.equals(sender) ? ofReceiver : ofSender);
            assertSame(region.segment().asSlice(2L * size), node.equals(sender) ? ofReceiver : ofSender);
        });
    }

    @Scenario(except = EndpointType.CONNECTED)
    void endpointReachesItsOwnRegion(Backing backing) {
        MemoryRegion region = sender.domain().register(backing.allocate(sender, LARGE), RegionOptions.READ_WRITE);
        for (int round = 0; round < 2; round++) {
            byte[] bytes = lab.bytes(LARGE);
            sender.endpoint().write(bytes, 0, LARGE, sender.peer(sender), region.address(), region.key(), 0, 0, 0);
            lab.next(sender).succeeded();
            assertSame(region.segment(), bytes);
        }
    }

    @Scenario
    void targetWithAutomaticProgressTakesNoPart() {
        Node target = lab.automaticNode();
        lab.link(sender, target);
        MemoryRegion region =
                target.domain().register(Backing.NATIVE.allocate(target, LARGE), RegionOptions.READ_WRITE);
        byte[] bytes = lab.bytes(LARGE);
        byte[] copy = new byte[LARGE];
        sender.endpoint().write(bytes, 0, LARGE, sender.peer(target), region.address(), region.key(), 0, 0, 0);
        lab.next(sender).succeeded();
        sender.endpoint().read(copy, 0, LARGE, sender.peer(target), region.address(), region.key(), 0, 0);
        lab.next(sender).succeeded();
        assertSame(MemorySegment.ofArray(copy), bytes);
    }
}
