package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.ConnectionRequest;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointType;
import dev.weft.api.ErrorCode;
import dev.weft.api.Event;
import dev.weft.api.Flags;
import dev.weft.api.PassiveEndpoint;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How tcp's connected endpoints meet and part. */
@Timeout(60)
class TcpConnectionsIT {
    private static final byte[] NOTHING = {};

    private final Lab lab = Platform.lab("tcp");
    private final Node client = lab.node(hints -> hints.endpointType(EndpointType.CONNECTED));
    private final Node server = lab.node(hints -> hints.endpointType(EndpointType.CONNECTED));
    private final PassiveEndpoint passive = server.domain().listen(server.events());

    @AfterEach
    void closeLab() {
        lab.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 8, 256})
    void connectionDataGoesBothWaysAndWhatWasPostedEarlyFollows(int size) {
        byte[] question = lab.bytes(size);
        byte[] answer = lab.bytes(size);
        byte[] early = lab.bytes(100_000);
        client.connect(passive.address(), question);
        client.sendUntagged(early, server, Flags.DELIVERY_COMPLETE, 1);

        ConnectionRequest request = nextRequest();
        assertThat(request.data()).isEqualTo(ByteBuffer.wrap(question));
        assertThat(request.peer()).isEqualTo(client.endpoint().address());
        server.accept(request, answer);
        byte[] received = server.receiveUntagged(early.length, 2);

        assertThat(lab.nextEvent(client, Event.Connected.class).data()).isEqualTo(ByteBuffer.wrap(answer));
        lab.nextEvent(server, Event.Connected.class);
        lab.next(server).succeeded();
        lab.next(client).succeeded();
        assertThat(received).isEqualTo(early);
    }

    @Test
    void rejectCarriesItsDataAndFailsWhatWasPosted() {
        byte[] reason = lab.bytes(256);
        client.connect(passive.address(), NOTHING);
        client.sendUntagged(new byte[1], server, Flags.NONE, 1);
        client.receiveUntagged(1, 2);
        nextRequest().reject(reason);

        Event.Ended ended = lab.nextEvent(client, Event.Ended.class);
        assertThat(ended.cause().code()).isEqualTo(ErrorCode.REJECTED);
        assertThat(ended.data()).isEqualTo(ByteBuffer.wrap(reason));
        assertThat(lab.next(client, 2)).extracting(Done::code).containsOnly(ErrorCode.REJECTED);
    }

    @Test
    void shutdownReachesThePeerAfterTheLastMessage() {
        lab.link(client, server);
        client.sendUntagged(new byte[] {7}, server, Flags.NONE, 1);
        lab.next(client).succeeded();
        client.endpoint().shutdown();

        assertThat(lab.nextEvent(server, Event.Ended.class).cause().code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
        byte[] last = server.receiveUntagged(1, 2);
        lab.next(server).succeeded();
        assertThat(last).containsExactly(7);
        server.sendUntagged(last, client, Flags.NONE, 3);
        assertThat(lab.next(server).code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
    }

    @Test
    void portWithNoListenerEndsTheAttempt() {
        passive.close();
        client.connect(passive.address(), NOTHING);
        assertThat(lab.nextEvent(client, Event.Ended.class).cause())
                .hasMessageContainingAll(passive.address().text(), "refused");
    }

    @Test
    void requestThatNobodyAnswersTimesOutAndALateAcceptEnds() {
        System.setProperty("weft.tcp.connectTimeoutSeconds", "1");
        try {
            Node hasty = lab.node(hints -> hints.endpointType(EndpointType.CONNECTED));
            hasty.connect(passive.address(), NOTHING);
            ConnectionRequest request = nextRequest();
            assertThat(lab.nextEvent(hasty, Event.Ended.class).cause().code()).isEqualTo(ErrorCode.TIMED_OUT);

            server.accept(request, NOTHING);
            lab.pollUntil(() -> server.events().poll() instanceof Event.Ended);
        } finally {
            System.clearProperty("weft.tcp.connectTimeoutSeconds");
        }
    }

    @ParameterizedTest
    @CsvSource({"true, 0", "true, 8", "false, 0", "false, 8"})
    void reliableDatagramToAListenerFailsHoweverItIsAnswered(boolean accepted, int size) {
        Node stray = lab.node();
        stray.endpoint().send(new byte[1], 0, 1, stray.peers().insert(passive.address()), 0);
        if (accepted) {
            server.accept(nextRequest(), new byte[size]);
        } else {
            nextRequest().reject(new byte[size]);
        }
        Done done = lab.next(stray);
        assertThat(done.code()).isEqualTo(ErrorCode.PROTOCOL);
        assertThat(done.error()).hasMessageContaining("not RDM");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 8, 24})
    void requestToAReliableDatagramEndpointIsRejected(int size) throws InterruptedException {
        try (Warnings warnings = new Warnings()) {
            client.connect(lab.node().endpoint().address(), new byte[size]);
            assertThat(lab.nextEvent(client, Event.Ended.class).cause().code()).isEqualTo(ErrorCode.REJECTED);
            assertThat(warnings.next()).contains("not RDM");
        }
    }

    @Test
    void manyConnectionsOfOneDomainEachKeepTheirOwnMessages() {
        List<Endpoint> callers = new ArrayList<>();
        byte[][] received = new byte[20][];
        for (int i = 0; i < received.length; i++) {
            client.connect(passive.address(), NOTHING);
            callers.add(client.endpoint());
            server.accept(nextRequest(), NOTHING);
            lab.nextEvent(server, Event.Connected.class);
            received[i] = server.receiveUntagged(1, i);
        }
        for (int i = received.length - 1; i >= 0; i--) {
            callers.get(i).send(new byte[] {(byte) i}, 0, 1, Endpoint.CONNECTED_PEER, 0);
            assertThat(lab.next(server).succeeded().context()).isEqualTo(i);
            assertThat(received[i]).containsExactly(i);
            callers.get(i).shutdown();
        }
    }

    private ConnectionRequest nextRequest() {
        return lab.nextEvent(server, Event.Requested.class).request();
    }
}
