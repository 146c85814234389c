package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Address;
import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import dev.weft.api.MemoryRegion;
import dev.weft.api.Progress;
import dev.weft.api.RegionOptions;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import dev.weft.fixture.LossyProvider;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** rxd in Felix under heavy loss, and with peers that fall silent or start again. */
@Timeout(120)
class RxdFaultsIT {
    private static Instance instance;

    @BeforeAll
    static void installCore(@TempDir Path folder) throws Exception {
        instance = new Instance().set("ofi_rxd.timeoutMillis", 3000);
        instance.weft.install(List.of(Jars.plugin(
                folder.resolve("lossy.jar"),
                LossyProvider.class,
                "lossy",
                "1.0.0",
                "loss=20",
                "duplication=10",
                "reordering=10")));
    }

    @AfterAll
    static void stop() {
        instance.close();
    }

    @Test
    void atAFifthLostMessagesOfEverySizeArriveOnceAndInOrder() {
        try (Lab lab = new Lab(instance.registry, () -> Platform.fastest("lossy;ofi_rxd"))) {
            Node sender = lab.node();
            Node receiver = lab.node();
            List<byte[]> messages = IntStream.range(0, 300)
                    .mapToObj(i -> lab.bytes(i % 2 == 0 ? 8 : i % 100 == 1 ? 1 << 20 : i * 20))
                    .toList();
            List<byte[]> buffers = new ArrayList<>();
            for (byte[] message : messages) {
                sender.send(message, receiver, 1, buffers.size());
                buffers.add(receiver.receive(message.length, 1, buffers.size()));
            }
            receiver.receive(1 << 20, 1, -1);

            assertThat(lab.next(receiver, 300)).allSatisfy(Done::succeeded);
            assertThat(lab.next(sender, 300))
                    .extracting(done -> done.succeeded().context())
                    .doesNotHaveDuplicates();
            IntStream.range(0, 300)
                    .forEach(i -> assertThat(Arrays.mismatch(buffers.get(i), messages.get(i)))
                            .isEqualTo(-1));
            lab.settle();
            assertThat(receiver.done()).isEmpty();
        }
    }

    @Test
    void atAFifthLostEachAtomicIsAppliedOnceAlthoughBothSidesSleep() throws InterruptedException {
        try (Lab lab = new Lab(instance.registry, () -> Platform.defaults("lossy;ofi_rxd"))) {
            Node adder = lab.automaticNode();
            Node target = lab.automaticNode();
            MemoryRegion region = target.domain().register(Arena.ofAuto().allocate(8, 8), RegionOptions.READ_WRITE);
            MemorySegment one = MemorySegment.ofArray(new long[] {1});
            long[] before = new long[1];
            for (int i = 0; i < 50; i++) {
                adder.endpoint()
                        .fetchAtomic(
                                AtomicOperation.SUM,
                                AtomicType.INT64,
                                1,
                                one,
                                0,
                                MemorySegment.ofArray(before),
                                0,
                                adder.peer(target),
                                region.address(),
                                region.key(),
                                Flags.NONE,
                                0);
                adder.await().succeeded();
                assertThat(before[0]).isEqualTo(i);
            }
        }
    }

    @Test
    void silentPeerIsGivenUpButOneThatRefusesOrIdlesIsNot() throws Exception {
        try (Lab lab = instance.lab("udp;ofi_rxd");
                DatagramSocket silent = UdpIT.plainSocket()) {
            Node sender = lab.node();
            Node full = lab.node(hints -> hints.unexpectedBytes(0));
            Node idle = lab.unpolledNode(hints -> hints.progress(Progress.MANUAL));
            sender.receive(1, sender.peer(idle), 1, 0, 3);
            sender.send(new byte[1], idle, 1, 0);
            lab.pollUntil(() -> {
                idle.poll();
                return sender.done().poll() != null;
            });
            sender.send(new byte[5000], full, 1, 1);
            lab.settle();
            sender.endpoint().send(new byte[1], 0, 1, sender.peers().insert(UdpIT.addressOf(silent)), 2);

            Done failed = sender.await();
            assertThat(failed.context()).isEqualTo(2);
            assertThat(failed.code()).isEqualTo(ErrorCode.TIMED_OUT);
            assertThat(failed.error())
                    .hasMessageContaining(UdpIT.addressOf(silent).text());
            full.receive(5000, 1, 0);
            assertThat(lab.next(sender).succeeded().context()).isOne();
            assertThat(sender.endpoint().cancel(3)).isTrue();
        }
    }

    /** The relay stands for the restarting peer's address, and drops each life's goodbye as a crash would. */
    @Test
    void peerThatStartsAgainWithoutAGoodbyeIsRecognised() throws IOException {
        try (Lab lab = new Lab(instance.registry, () -> Platform.fastest("udp;ofi_rxd"));
                DatagramChannel relay = DatagramChannel.open(StandardProtocolFamily.INET)) {
            relay.bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0))
                    .configureBlocking(false);
            Address between = UdpIT.addressOf(relay.socket());
            Node survivor = lab.node();
            for (int life = 0; life < 20; life++) {
                Node reborn = lab.node();
                Node first = life % 2 == 0 ? reborn : survivor;
                Node second = life % 2 == 0 ? survivor : reborn;
                if (first.equals(survivor)) {
                    survivor.endpoint()
                            .send(new byte[] {-1}, 0, 1, survivor.peers().insert(between), 0);
                    assertThat(next(lab, survivor, relay, survivor, reborn).error())
                            .hasMessageContaining("restarted");
                }
                byte[] buffer = second.receiveUntagged(1, 0);
                first.endpoint()
                        .send(new byte[] {(byte) life}, 0, 1, first.peers().insert(between), 0);
                next(lab, first, relay, survivor, reborn).succeeded();
                lab.next(second).succeeded();
                assertThat(buffer).containsExactly(life);
                lab.close(reborn);
            }
        }
    }

    private static Done next(Lab lab, Node awaited, DatagramChannel relay, Node one, Node other) {
        ByteBuffer packet = ByteBuffer.allocate(2000);
        lab.pollUntil(() -> {
            try {
                SocketAddress source = relay.receive(packet.clear());
                if (UdpIT.socketOf(one).equals(source)) {
                    relay.send(packet.flip(), UdpIT.socketOf(other));
                } else if (UdpIT.socketOf(other).equals(source)) {
                    relay.send(packet.flip(), UdpIT.socketOf(one));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return !awaited.done().isEmpty();
        });
        return lab.next(awaited);
    }
}
