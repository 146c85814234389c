package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.AddressVector;
import dev.weft.api.Capability;
import dev.weft.api.Counted;
import dev.weft.api.Counter;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import dev.weft.api.Place;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import dev.weft.fixture.MemoryConnections;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Connections that come and go, over a core in memory and over tcp. */
@Timeout(60)
class RxmIT {
    private static final int[] SIZES = {0, 8, 16_384, 16_385, 131_072, 131_073, 1 << 20};
    private static final String OVER_TCP = "tcp;ofi_rxm";
    private static final String OVER_MEMORY = "memory;ofi_rxm";

    @TempDir
    static Path folder;

    private static Instance instance;

    @BeforeAll
    static void installCores() throws IOException {
        instance = new Instance("shm", "udp", "rxd");
        instance.weft.install(List.of(
                core("memory", "seed=1"),
                core("bare", "seed=2", "bare=true"),
                core("brittle", "seed=3", "breakEvery=150")));
    }

    @AfterAll
    static void stop() {
        instance.close();
    }

    static Stream<String> stacks() {
        return Stream.of(OVER_MEMORY, OVER_TCP);
    }

    @ParameterizedTest
    @MethodSource("stacks")
    void allConnectToAllAtOnce(String stack) {
        try (Lab lab = lab(stack)) {
            List<Node> nodes = Stream.generate(lab::node).limit(5).toList();
            nodes.forEach(from -> nodes.forEach(to -> from.send(new byte[200_000], to, 1, 0)));
            nodes.forEach(to -> nodes.forEach(from -> to.receive(200_000, to.peer(from), 1, 0, 0)));

            nodes.forEach(node -> assertThat(lab.next(node, 2 * nodes.size())).allSatisfy(Done::succeeded));
        }
    }

    @ParameterizedTest
    @MethodSource("stacks")
    void peerRestartsAtItsAddressTwentyTimes(String stack) {
        try (Lab lab = lab(stack)) {
            Node server = lab.node();
            Node client = lab.node();
            for (int life = 0; life < 20; life++) {
                client.send(new byte[1], server, life, 0);
                server.receive(1, AddressVector.ANY, 0, -1, 0);
                assertThat(lab.next(server).succeeded().tag()).isEqualTo(life);
                lab.next(client).succeeded();
                exchange(lab, server, client, 200_000);
                client = restart(lab, client);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("stacks")
    void restartedPeerGetsPastWhatItsLastLifeLeft(String stack) {
        try (Lab lab = lab(stack)) {
            Node server = lab.node(hints -> hints.unexpectedBytes(0));
            Node client = lab.node();
            for (int number = 0; number < 10; number++) {
                client.send(new byte[1000], server, number, 0);
            }
            assertThat(lab.next(client, 10)).allSatisfy(Done::succeeded);
            lab.glance();

            Node reborn = restart(lab, client);
            server.receive(1, 99, 0);
            reborn.send(new byte[1], server, 99, 0);
            lab.next(server).succeeded();

            for (int number = 0; number < 10; number++) {
                server.receive(1000, AddressVector.ANY, 0, -1, 0);
                assertThat(lab.next(server).succeeded().tag()).isEqualTo(number);
            }
        }
    }

    @Test
    void emptyMessagesNeverKeepALargeOneFromItsReceive() {
        try (Lab lab = lab(OVER_TCP)) {
            Node sender = lab.node();
            Node slow = lab.node(hints -> hints.unexpectedBytes(0));
            exchange(lab, sender, slow, 8);
            byte[] empty = {};
            long peer = sender.peer(slow);
            sender.send(new byte[1 << 20], slow, 1, 0);
            int sent = 0;
            for (int before = -1; sent != before; lab.settle()) {
                before = sent;
                while (sent < 10_000 && sender.endpoint().sendTagged(empty, 0, 0, peer, 1, 0)) {
                    sent++;
                }
            }

            slow.receive(1 << 20, 1, 0);
            assertThat(lab.next(slow).succeeded().length()).isEqualTo(1 << 20);
            IntStream.range(0, sent).forEach(_ -> {
                slow.receive(0, 1, 0);
                lab.next(slow).succeeded();
            });
            assertThat(lab.next(sender, sent + 1)).allSatisfy(Done::succeeded);
        }
    }

    @Test
    void coreWithOnlyMessagesCarriesEverySizeAndGivesNoRma() {
        try (Lab lab = lab("bare;ofi_rxm")) {
            Node sender = lab.node();
            Node receiver = lab.node();

            assertThat(lab.offer().capabilities()).contains(Capability.ATOMIC).doesNotContain(Capability.RMA);
            IntStream.of(SIZES).forEach(size -> exchange(lab, sender, receiver, size));
        }
    }

    @Test
    void brokenConnectionsEndEachSendOnceAndDeliverNothingWrong() {
        try (Lab lab = lab("brittle;ofi_rxm")) {
            Node sender = lab.node();
            Node receiver = lab.node();
            Random random = new Random(5);
            int failed = 0;
            int delivered = 0;
            for (int round = 0; round < 100; round++) {
                Map<Long, byte[]> buffers = new HashMap<>();
                List<byte[]> messages = new ArrayList<>();
                for (long i = 0; i < 8; i++) {
                    messages.add(lab.bytes(SIZES[random.nextInt(SIZES.length - 1)]));
                    byte[] message = messages.getLast();
                    buffers.put(i, receiver.receive(message.length, round * 8L + i, i));
                    int flags = Flags.TAGGED | Flags.DELIVERY_COMPLETE;
                    sender.endpoint()
                            .send(message, 0, message.length, sender.peer(receiver), round * 8L + i, 0, flags, i);
                }
                List<Done> sends = lab.next(sender, 8);
                assertThat(sends).extracting(Done::context).containsExactlyInAnyOrderElementsOf(buffers.keySet());
                buffers.keySet().forEach(receiver.endpoint()::cancel);
                Set<Long> arrived = new HashSet<>();
                for (Done done : lab.next(receiver, 8)) {
                    if (done.error() == null) {
                        assertThat(buffers.get(done.context())).isEqualTo(messages.get((int) done.context()));
                        arrived.add(done.context());
                    }
                }
                for (Done send : sends) {
                    assertThat(send.code()).isIn(null, ErrorCode.PEER_UNREACHABLE);
                    assertThat(send.error() != null || arrived.contains(send.context()))
                            .isTrue();
                    failed += send.error() == null ? 0 : 1;
                }
                delivered += arrived.size();
            }
            lab.glance();

            assertThat(sender.done()).isEmpty();
            assertThat(receiver.done()).isEmpty();
            assertThat(failed).isPositive();
            assertThat(delivered).isGreaterThan(400);
        }
    }

    @ParameterizedTest
    @MethodSource("stacks")
    void rendezvousIsNoRemoteReadToTheProgram(String stack) {
        try (Lab lab = lab(stack)) {
            Node counting = lab.node();
            Counter reads = counting.domain().openCounter();
            counting.reopen(options -> options.count(reads, Counted.REMOTE_READS));
            Node withoutRma = lab.node(hints -> hints.capabilities(Capability.TAGGED));

            exchange(lab, counting, withoutRma, 1 << 20);
            exchange(lab, withoutRma, counting, 1 << 20);

            assertThat(reads.value()).isZero();
        }
    }

    @ParameterizedTest
    @MethodSource("stacks")
    void removingAPeerCancelsWhatWaitsAndTheNextSendConnectsAgain(String stack) throws Exception {
        instance.set("avRemoveCleanup", true);
        try (Lab lab = lab(stack)) {
            Node sender = lab.node();
            Node receiver = lab.node();
            exchange(lab, sender, receiver, 8);
            sender.send(new byte[1 << 20], receiver, 2, 0);
            lab.glance();

            sender.peers().remove(sender.peer(receiver));

            assertThat(lab.next(sender).code()).isEqualTo(ErrorCode.CANCELLED);
            exchange(lab, sender, receiver, 8);
            receiver.receive(1 << 20, 2, 0);
            assertThat(lab.next(receiver).code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
        } finally {
            instance.set("avRemoveCleanup", false);
        }
    }

    @Test
    void peersWithDifferentBufferSizesAreToldWhy() throws Exception {
        try (Lab lab = lab(OVER_MEMORY);
                Warnings warnings = new Warnings()) {
            Node usual = lab.node();
            instance.set("ofi_rxm.bufferSize", 100_000);
            Node large = lab.node();
            Node alsoLarge = lab.node();

            large.send(new byte[1], usual, 1, 0);

            assertThat(lab.next(large).error()).hasMessageContaining("FI_OFI_RXM_BUFFER_SIZE");
            assertThat(warnings.next()).contains("FI_OFI_RXM_BUFFER_SIZE is 100000, not 16384");
            IntStream.of(100_000, 100_001, 131_072).forEach(size -> exchange(lab, large, alsoLarge, size));
        } finally {
            instance.set("ofi_rxm.bufferSize", 16_384);
        }
    }

    @Test
    void peerThatNeverAnswersTimesOutNamingBothAddresses() throws Exception {
        instance.set("ofi_rxm.connectTimeoutSeconds", 1);
        try (Lab lab = lab(OVER_MEMORY)) {
            Node sender = lab.node();
            Node silent = lab.unpolledNode(UnaryOperator.identity());

            sender.send(new byte[1], silent, 1, 0);

            Done send = lab.next(sender);
            assertThat(send.code()).isEqualTo(ErrorCode.TIMED_OUT);
            assertThat(send.error())
                    .hasMessageContainingAll(
                            sender.endpoint().address().text(),
                            silent.endpoint().address().text());
        } finally {
            instance.set("ofi_rxm.connectTimeoutSeconds", 30);
        }
    }

    private static void exchange(Lab lab, Node from, Node to, int size) {
        byte[] message = lab.bytes(size);
        byte[] buffer = to.receive(size, 1, 0);
        from.send(message, to, 1, 0);
        lab.next(to).succeeded();
        lab.next(from).succeeded();
        assertThat(Arrays.mismatch(buffer, message)).as("first wrong byte").isEqualTo(-1);
    }

    private static Node restart(Lab lab, Node node) {
        String service = node.endpoint().address().text().replaceAll(".*[:/]", "");
        lab.close(node);
        return lab.node(hints -> hints.source(new Place("127.0.0.1", service)));
    }

    private static Lab lab(String stack) {
        return new Lab(instance.registry, () -> Platform.fastest(stack));
    }

    private static Path core(String name, String... properties) throws IOException {
        return Jars.plugin(folder.resolve(name + ".jar"), MemoryConnections.class, name, "1.0.0", properties);
    }
}
