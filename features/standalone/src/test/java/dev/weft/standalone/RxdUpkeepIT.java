package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.AddressVector;
import dev.weft.api.ErrorCode;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What rxd does for a program under manual progress that is not polling. */
@Timeout(60)
class RxdUpkeepIT {
    private static final int ACKNOWLEDGEMENT = 11;
    private static final int MESSAGE = 0;

    private static Instance instance;

    private final Lab lab = new Lab(instance.registry, () -> Platform.fastest("udp;ofi_rxd"));
    private final Node polling = lab.node();
    private final Node busy = lab.unpolledNode(UnaryOperator.identity());

    @BeforeAll
    static void start() throws Exception {
        instance = new Instance().set("ofi_rxd.timeoutMillis", 1500);
    }

    @AfterAll
    static void stop() {
        instance.close();
    }

    @AfterEach
    void close() {
        lab.close();
    }

    @Test
    void lostLastAcknowledgementIsSentAgain() throws IOException {
        try (Relay relay = new Relay()) {
            busy.receiveUntagged(1, 0);
            polling.endpoint().send(new byte[1], 0, 1, relay.numberAt(polling), 7);
            lab.pollUntil(() -> {
                relay.pass(type -> type != ACKNOWLEDGEMENT);
                busy.poll();
                return !busy.done().isEmpty();
            });
            AtomicInteger acknowledgements = new AtomicInteger();
            lab.pollUntil(() -> {
                relay.pass(type -> type != ACKNOWLEDGEMENT || acknowledgements.incrementAndGet() > 2);
                return !polling.done().isEmpty();
            });
            assertThat(lab.next(polling).succeeded().context()).isEqualTo(7);
        }
    }

    @Test
    void injectToANewPeerArrivesAlthoughItIsLostOnce() throws IOException {
        try (Relay relay = new Relay()) {
            byte[] buffer = polling.receiveUntagged(1, 0);
            busy.endpoint().inject(new byte[] {5}, 0, 1, relay.numberAt(busy));
            AtomicInteger messages = new AtomicInteger();
            lab.pollUntil(() -> {
                relay.pass(type -> type != MESSAGE || messages.incrementAndGet() > 1);
                return !polling.done().isEmpty();
            });
            assertThat(buffer).containsExactly(5);
        }
    }

    @Test
    void busyPeerIsNotGivenUpAndItsConfinedBuffersWaitForIt() throws InterruptedException {
        try (Arena arena = Arena.ofConfined()) {
            byte[] message = lab.bytes(5000);
            MemorySegment in = arena.allocate(5000);
            busy.endpoint().receiveTagged(in, 0, 5000, AddressVector.ANY, 1, 0, 0);
            busy.endpoint()
                    .sendTagged(arena.allocateFrom(ValueLayout.JAVA_BYTE, message), 0, 5000, busy.peer(polling), 2, 0);
            byte[] back = polling.receive(5000, 2, 0);
            polling.send(message, busy, 1, 0);
            assertThat(polling.queue().await(_ -> {}, Duration.ofSeconds(2))).isZero();

            lab.pollUntil(() -> {
                busy.poll();
                return busy.done().size() == 2;
            });
            busy.done().forEach(Done::succeeded);
            lab.next(polling, 2).forEach(Done::succeeded);
            assertThat(in.toArray(ValueLayout.JAVA_BYTE)).isEqualTo(message).isEqualTo(back);
        }
    }

    @Test
    void messageFromAPeerThatHasClosedMeanwhileIsStillDelivered() throws InterruptedException {
        byte[] buffer = busy.receiveUntagged(1, 1);
        busy.receive(1, busy.peer(polling), 9, 0, 2);
        polling.endpoint().inject(new byte[] {5}, 0, 1, polling.peer(busy));
        lab.close(polling);
        Thread.sleep(300);
        assertThat(busy.await().succeeded().context()).isOne();
        assertThat(buffer).containsExactly(5);
        assertThat(busy.await().code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
    }

    /** Stands between the two nodes, and loses the packets that it is told to. */
    private final class Relay implements AutoCloseable {
        private final DatagramChannel channel = DatagramChannel.open(StandardProtocolFamily.INET);
        private final ByteBuffer packet = ByteBuffer.allocate(2000);

        Relay() throws IOException {
            channel.bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0))
                    .configureBlocking(false);
        }

        long numberAt(Node node) {
            return node.peers().insert(UdpIT.addressOf(channel.socket()));
        }

        void pass(IntPredicate types) {
            try {
                SocketAddress source = channel.receive(packet.clear());
                if (source != null && types.test(packet.get(1))) {
                    channel.send(packet.flip(), UdpIT.socketOf(source.equals(UdpIT.socketOf(busy)) ? polling : busy));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }
}
