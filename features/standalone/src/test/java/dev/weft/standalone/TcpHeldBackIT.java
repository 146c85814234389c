package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weft.api.Endpoint;
import dev.weft.api.EndpointType;
import dev.weft.api.ErrorCode;
import dev.weft.api.Event;
import dev.weft.api.Flags;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a tcp connection may and may not do while its receiver, or a message that waits, holds it back. */
@Timeout(30)
class TcpHeldBackIT {
    private final Lab lab = new Lab(Platform.registry(), () -> Platform.fastest("tcp"));

    @AfterEach
    void closeLab() {
        lab.close();
    }

    @Test
    void connectedEndpointNoticesThatItsPeerHasClosed() {
        Node slow = connected();
        Node peer = connected();
        lab.link(peer, slow);
        peer.sendUntagged(new byte[] {7}, slow, Flags.NONE, 0);
        lab.next(peer).succeeded();
        slow.sendUntagged(new byte[1], peer, Flags.DELIVERY_COMPLETE, 0);
        lab.close(peer);

        assertThat(lab.next(slow).code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
        byte[] last = slow.receiveUntagged(1, 0);
        lab.next(slow).succeeded();
        assertThat(last).containsExactly(7);
        lab.nextEvent(slow, Event.Ended.class);
    }

    @Test
    void connectedEndpointNoticesAResetBehindAFlood() throws IOException {
        Node slow = connected();
        String listening = slow.domain().listen(slow.events()).address().text();
        try (SocketChannel peer = SocketChannel.open(new InetSocketAddress(
                InetAddress.ofLiteral("127.0.0.1"), Integer.parseInt(listening.replaceAll(".*:", ""))))) {
            peer.write(ByteBuffer.allocate(32).put(0, (byte) 3).put(24, (byte) 1));
            slow.accept(lab.nextEvent(slow, Event.Requested.class).request(), new byte[0]);
            ByteBuffer flood = ByteBuffer.wrap(RawPeer.frame(RawPeer.MESSAGE, 0, 0, new byte[16 << 20]));
            peer.configureBlocking(false);
            while (peer.write(flood) > 0) {
                lab.settle();
            }
            slow.sendUntagged(new byte[1], slow, Flags.DELIVERY_COMPLETE, 0);
            lab.glance();
        }
        assertThat(lab.next(slow).code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
    }

    @Test
    void receiveForTheNextMessageOfAClosedPeerSucceedsHoweverLateThePoll() throws InterruptedException {
        Node slow = lab.node(hints -> hints.unexpectedBytes(0));
        Node peer = lab.node();
        long from = slow.peer(peer);
        int count = 13; // enough ticks for a probe
        IntStream.range(0, count).forEach(tag -> peer.send(new byte[1], slow, tag, 0));
        lab.next(peer, count).forEach(Done::succeeded);
        lab.close(peer);
        for (int tag = 0; tag < count; tag++) {
            slow.receive(1, from, tag, 0, 0);
            Thread.sleep(110);
            lab.next(slow).succeeded();
        }
    }

    @ParameterizedTest
    @CsvSource({"8, 2000", "2000000, 2"})
    void untaggedMessagesPassALargeOneThatWaits(int size, int count) {
        Node sender = lab.node();
        Node receiver = lab.node();
        sender.send(new byte[1 << 20], receiver, 1, 1);
        for (int i = 0; i < count; i++) {
            byte[] message = lab.bytes(size);
            sender.sendUntagged(message, receiver, Flags.NONE, 2);
            byte[] buffer = receiver.receiveUntagged(size, 2);
            assertThat(lab.next(receiver).succeeded().tag()).isZero();
            assertThat(lab.next(sender).succeeded().context()).isEqualTo(2);
            assertThat(Arrays.mismatch(buffer, message)).isEqualTo(-1);
        }
        receiver.receive(1 << 20, 1, 1);
        lab.next(receiver).succeeded();
    }

    @Test
    void untaggedMessagesNeverKeepALargeOneFromItsReceive() {
        Node sender = lab.node();
        Node slow = lab.node(hints -> hints.unexpectedBytes(64 << 10));
        sender.send(new byte[1 << 20], slow, 1, 0);
        IntStream.range(0, 300).forEach(_ -> sender.sendUntagged(new byte[50_000], slow, Flags.NONE, 0));
        lab.settle();

        slow.receive(1 << 20, 1, 0);
        lab.next(slow).succeeded();
        IntStream.range(0, 300).forEach(_ -> slow.receiveUntagged(50_000, 0));
        lab.next(slow, 300).forEach(Done::succeeded);
    }

    @Test
    @SuppressWarnings("MustBeClosedChecker") // closing the arena too early is the point
    void bufferThatClosesWithinItsFrameIsBlamedOnlyOnItsOwnSend() {
        Node sender = connected();
        Node slow = connected();
        lab.link(sender, slow);
        Arena arena = Arena.ofShared();
        MemorySegment message = arena.allocate(24 << 20);
        sender.endpoint().send(message, 0, message.byteSize(), Endpoint.CONNECTED_PEER, 1);
        sender.sendUntagged(new byte[1], slow, Flags.NONE, 2);
        lab.glance();
        arena.close();
        slow.receiveUntagged(1, 0);

        assertThat(lab.next(sender, 2))
                .extracting(Done::context, Done::code)
                .containsExactly(tuple(1L, ErrorCode.BAD_BUFFER), tuple(2L, ErrorCode.PEER_UNREACHABLE));
    }

    private Node connected() {
        return lab.node(hints -> hints.endpointType(EndpointType.CONNECTED).unexpectedBytes(0));
    }
}
