package dev.weft.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Capability;
import dev.weft.api.EndpointType;
import dev.weft.api.Flags;
import dev.weft.api.MemoryRegion;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Operations that say that more follow. */
final class BatchScenarios extends OneSidedScenarios {
    BatchScenarios(Lab lab) {
        super(lab);
    }

    @Scenario(except = EndpointType.DATAGRAM)
    void batchOfMixedSizesArrivesInOrderHoweverLongItIs() {
        Random random = new Random(2);
        for (int count : new int[] {2, 16, receivesUpTo(600)}) {
            List<byte[]> messages = IntStream.range(0, count)
                    .mapToObj(i -> lab.bytes(random.nextInt(i % 50 == 9 ? 400_000 : i % 2 == 0 ? 40 : 4000)))
                    .toList();
            List<byte[]> buffers = messages.stream()
                    .map(message -> receiver.receiveUntagged(message.length, 0))
                    .toList();
            IntStream.range(0, count)
                    .forEach(i ->
                            sender.sendUntagged(messages.get(i), receiver, i < count - 1 ? Flags.MORE : Flags.NONE, 0));

            assertThat(lab.next(receiver, count)).allSatisfy(Done::succeeded);
            assertThat(lab.next(sender, count))
                    .extracting(done -> done.succeeded().flags())
                    .containsOnly(Flags.SEND);
            assertThat(Arrays.deepEquals(buffers.toArray(), messages.toArray())).isTrue();
        }
    }

    @Scenario
    void batchThatIsNeverEndedLeavesWithoutAnotherCall() throws InterruptedException {
        Node listener = warmListener();
        for (int round = 0; round < 3; round++) {
            IntStream.range(0, 5)
                    .forEach(_ -> sender.sendUntagged(new byte[8], listener, Flags.MORE | Flags.INJECT, 0));
            assertReceives(listener, 5);
        }
    }

    @Scenario
    void batchThatIsNeverEndedLeavesAtTheClose() throws InterruptedException {
        Node listener = warmListener();
        IntStream.range(0, 5).forEach(_ -> sender.sendUntagged(new byte[8], listener, Flags.MORE | Flags.INJECT, 0));
        lab.close(sender);
        assertReceives(listener, 5);
    }

    @Scenario(except = EndpointType.CONNECTED)
    void batchesToSeveralPeersInterleave() {
        List<Node> peers = List.of(receiver, lab.node(), lab.node());
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < 30; i++) {
                sender.sendUntagged(new byte[1 + i % 3], peers.get(i % 3), i < 29 ? Flags.MORE : Flags.NONE, 0);
                peers.get(i % 3).receiveUntagged(3, 0);
            }
            for (int i = 0; i < 3; i++) {
                assertThat(lab.next(peers.get(i), 10))
                        .extracting(done -> done.succeeded().length())
                        .containsOnly(i + 1L);
            }
        }
    }

    @Scenario(needs = Capability.RMA)
    void readsAndWritesOfABatchThatIsNeverEndedComplete(Backing backing) {
        MemoryRegion region = region(backing, 200);
        for (int round = 0; round < 3; round++) {
            byte[] old = fill(region.segment().asSlice(100));
            byte[] bytes = lab.bytes(100);
            postWrite(bytes, region, 0, Flags.MORE, 0);
            byte[] copy = postRead(100, region, 100, Flags.MORE, 0);
            assertThat(lab.next(sender, 2)).allSatisfy(Done::succeeded);
            assertThat(copy).isEqualTo(old);
            assertSame(region.segment().asSlice(0, 100), bytes);
        }
    }

    private Node warmListener() throws InterruptedException {
        Node listener = lab.automaticNode();
        lab.link(sender, listener);
        listener.receiveUntagged(8, 0);
        sender.sendUntagged(new byte[8], listener, Flags.TRANSMIT_COMPLETE, 0);
        lab.next(sender).succeeded();
        listener.await().succeeded();
        return listener;
    }

    private static void assertReceives(Node listener, int count) throws InterruptedException {
        for (int i = 0; i < count; i++) {
            listener.receiveUntagged(8, 0);
            assertThat(listener.await().succeeded().length()).isEqualTo(8);
        }
    }
}
