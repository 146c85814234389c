package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Address;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import dev.weft.api.MemoryRegion;
import dev.weft.api.RegionOptions;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Peers of an {@code ofi_link} endpoint that close, stop or die. */
@Timeout(60)
class LinkEndingsIT {
    private static final String LINK = "ofi_link";
    private static final int ACKNOWLEDGED = Flags.TAGGED | Flags.DELIVERY_COMPLETE;

    /** Long enough for the background thread to stand in for a program that does not poll. */
    private static final Duration COMPUTING = Duration.ofMillis(450);

    @AutoClose
    final Lab lab = new Lab(Platform.registry(), () -> Platform.fastest(LINK));

    @Test
    void answerThatCameBeforeThePeerClosedCounts() throws InterruptedException {
        Node client = lab.node();
        Node server = lab.automaticNode();
        MemoryRegion region = server.domain()
                .register(Arena.ofAuto().allocateFrom(ValueLayout.JAVA_BYTE, (byte) 7), RegionOptions.READ_WRITE);
        long peer = meet(client, server);
        byte[] result = new byte[1];

        client.endpoint().read(MemorySegment.ofArray(result), 0, 1, peer, 0, region.key(), 1);
        client.send(new byte[1], server, 2, 2);
        server.receive(1, 2, 0);
        server.await().succeeded();
        server.close();
        Thread.sleep(COMPUTING);

        lab.next(client, 2).forEach(Done::succeeded);
        assertThat(result).containsExactly(7);
    }

    @Test
    void closingEndsWhatWasPostedToAPeerThatHadClosedUnnoticed() throws InterruptedException {
        Node client = lab.node();
        Node server = lab.automaticNode();
        long peer = meet(client, server);
        server.close();
        Thread.sleep(COMPUTING);

        client.endpoint().send(new byte[1], 0, 1, peer, 1, 0, ACKNOWLEDGED, 5);
        client.endpoint().close();

        assertThat(lab.next(client).context()).isEqualTo(5);
    }

    @Test
    void farewellOvertakesNoMessageThatThePathFetches() {
        Node receiver = lab.unpolledNode(UnaryOperator.identity());
        Node sender = lab.unpolledNode(UnaryOperator.identity());
        byte[] message = lab.bytes(32 << 10);
        byte[] buffer = receiver.receive(message.length, 1, 0);
        sender.endpoint().send(message, 0, message.length, sender.peer(receiver), 1, 9, Flags.TAGGED | Flags.DATA, 0);
        lab.pollUntil(() -> {
            receiver.poll();
            sender.poll();
            return !sender.done().isEmpty();
        });
        sender.done().getFirst().succeeded();
        sender.close();

        next(receiver).succeeded();
        assertThat(buffer).isEqualTo(message);
    }

    @Test
    void stoppedPeerIsWaitedForAndAKilledOneIsNot() throws Exception {
        try (Instance weft = new Instance()
                        .set("ofi_link.pathWaitMillis", 200)
                        .set("ofi_rxd.timeoutMillis", 500)
                        .set("tcp.connectTimeoutSeconds", 1);
                Lab own = weft.lab(LINK);
                Child child = Child.peer(LINK, "idle")) {
            Address address = child.readAddress();
            List<Node> nodes = Stream.of("", "shm;", "tcp;", "^tcp;", "udp;ofi_rxd;")
                    .map(paths -> own.node(hints -> hints.provider(paths + LINK)))
                    .toList();
            // Under udp a live peer answers without polling, so its timeout counts.
            List<Node> patient = nodes.subList(0, nodes.size() - 1);
            Consumer<Node> send = node ->
                    node.endpoint().send(new byte[1], 0, 1, node.peers().insert(address), 1, 0, ACKNOWLEDGED, 0);
            nodes.forEach(send);
            nodes.forEach(node -> own.next(node).succeeded());

            signal(child, "STOP");
            patient.forEach(send);
            Thread.sleep(1800);
            signal(child, "CONT");
            patient.forEach(node -> own.next(node).succeeded());

            child.kill();
            nodes.forEach(send);
            nodes.forEach(node -> assertThat(own.next(node).code()).isEqualTo(ErrorCode.PEER_UNREACHABLE));
        }
    }

    /** Otherwise a writer that is held up would go on after the region has closed. */
    @Test
    void longWriteChangesARegionOnlyWhileItsOwnerPolls() {
        Node target = lab.node();
        Node writer = lab.automaticNode();
        long peer = meet(writer, target);
        int size = 1 << 20;
        MemorySegment source = writer.domain().allocate(size).segment();
        MemorySegment memory = target.domain().allocate(size).segment();
        long key = target.domain().register(memory, RegionOptions.READ_WRITE).key();

        for (byte round = 1; round < Byte.MAX_VALUE; round++) {
            byte value = round;
            writer.endpoint().write(source.fill(value), 0, size, peer, 0, key, 0);
            lab.pollUntil(() -> memory.get(ValueLayout.JAVA_BYTE, 0) == value);

            assertThat(memory.get(ValueLayout.JAVA_BYTE, size - 1)).isEqualTo(value);
            next(writer).succeeded();
        }
    }

    private long meet(Node client, Node server) {
        long peer = client.peer(server);
        client.endpoint().send(new byte[1], 0, 1, peer, 1, 0, ACKNOWLEDGED, 0);
        next(client).succeeded();
        return peer;
    }

    private Done next(Node node) {
        lab.pollUntil(() -> {
            node.poll();
            return !node.done().isEmpty();
        });
        return node.done().removeFirst();
    }

    private static void signal(Child child, String name) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder(
                                "bash",
                                "-c",
                                "kill -" + name + " " + child.handle().pid())
                        .start()
                        .waitFor())
                .isZero();
    }
}
