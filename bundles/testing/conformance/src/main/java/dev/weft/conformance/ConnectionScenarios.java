package dev.weft.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.Address;
import dev.weft.api.ConnectionRequest;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointOptions;
import dev.weft.api.EndpointType;
import dev.weft.api.ErrorCode;
import dev.weft.api.Event;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.api.Guarantee;
import dev.weft.api.Limit;
import dev.weft.api.PassiveEndpoint;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How connections begin and end. */
@Scenario(except = {EndpointType.RELIABLE_DATAGRAM, EndpointType.DATAGRAM})
final class ConnectionScenarios extends Scenarios {
    private static final byte[] NOTHING = {};

    private final Node caller;
    private final Node listener;
    private final PassiveEndpoint passive;
    private final int mostData;

    ConnectionScenarios(Lab lab) {
        super(lab);
        caller = lab.node();
        listener = lab.node();
        passive = listener.domain().listen(listener.events());
        mostData = (int) caller.limits().get(Limit.CONNECTION_DATA_SIZE);
    }

    @Scenario
    void connectAndAcceptCarryTheirData() {
        for (int size : new int[] {0, 1, mostData}) {
            byte[] question = lab.bytes(size);
            byte[] answer = lab.bytes(size);
            caller.connect(passive.address(), question);
            Event.Requested requested = lab.nextEvent(listener, Event.Requested.class);
            assertThat(requested.listener()).isSameAs(passive);
            assertThat(requested.request().data()).isEqualTo(ByteBuffer.wrap(question));
            assertThat(caller.events().poll()).isNull();

            listener.accept(requested.request(), answer);
            assertThat(lab.nextEvent(listener, Event.Connected.class).endpoint())
                    .isSameAs(listener.endpoint());
            assertThat(lab.nextEvent(caller, Event.Connected.class))
                    .isEqualTo(new Event.Connected(caller.endpoint(), ByteBuffer.wrap(answer)));
            assertThat(requested.request().peer()).isEqualTo(caller.endpoint().address());
            assertDelivers(listener, caller, 8);
            assertDelivers(caller, listener, 8);
        }
    }

    @Scenario
    void rejectCarriesItsDataAndFailsWhatWasPosted() {
        byte[] reason = lab.bytes(mostData);
        ConnectionRequest request = call();
        caller.sendUntagged(new byte[8], listener, Flags.NONE, 1);
        caller.receiveUntagged(8, 2);
        request.reject(reason);

        Event.Ended ended = lab.nextEvent(caller, Event.Ended.class);
        assertThat(ended.cause().code()).isEqualTo(ErrorCode.REJECTED);
        assertThat(ended.data()).isEqualTo(ByteBuffer.wrap(reason));
        assertThat(lab.next(caller, 2)).extracting(Done::code).containsOnly(ErrorCode.REJECTED);
        assertThatThrownBy(() -> request.reject(NOTHING)).hasMessageContaining("answered");
        assertThatThrownBy(() -> listener.accept(request, NOTHING)).hasMessageContaining("answered");
    }

    @Scenario
    void operationsPostedBeforeTheConnectionStandsGoAhead() {
        ConnectionRequest request = call();
        byte[] message = lab.bytes(LARGE);
        caller.sendUntagged(message, listener, Flags.NONE, 1);
        byte[] answer = caller.receiveUntagged(1, 2);
        listener.accept(request, NOTHING);
        listener.sendUntagged(new byte[] {9}, caller, Flags.NONE, 3);
        byte[] buffer = listener.receiveUntagged(LARGE, 4);

        assertThat(lab.next(caller, 2)).allSatisfy(Done::succeeded);
        assertThat(lab.next(listener, 2)).allSatisfy(Done::succeeded);
        assertSame(MemorySegment.ofArray(buffer), message);
        assertThat(answer).containsExactly(9);
    }

    @Scenario
    void closedListenerTurnsAwayItsCallersAndKeepsItsConnections() {
        listener.accept(call(), NOTHING);
        lab.nextEvent(listener, Event.Connected.class);
        Node late = lab.node();
        Address address = passive.address();
        late.connect(address, NOTHING);
        ConnectionRequest unanswered =
                lab.nextEvent(listener, Event.Requested.class).request();
        passive.close();

        assertThat(lab.nextEvent(late, Event.Ended.class).cause().code())
                .isEqualTo(offer().keeps(Guarantee.EMPTY_REJECTS) ? ErrorCode.REJECTED : ErrorCode.PEER_UNREACHABLE);
        assertThatThrownBy(() -> listener.accept(unanswered, NOTHING)).isInstanceOf(IllegalStateException.class);
        assertDelivers(caller, listener, 8);

        late.connect(address, NOTHING);
        FabricException cause = lab.nextEvent(late, Event.Ended.class).cause();
        assertThat(cause.code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
        assertThat(cause).hasMessageContaining(address.text());
    }

    @Scenario
    void acceptingACallerThatHasLeftEndsTheConnection() {
        ConnectionRequest request = call();
        lab.close(caller);
        lab.glance();
        listener.accept(request, NOTHING);
        listener.receiveUntagged(1, 0);
        assertThat(lab.next(listener).code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
        lab.pollUntil(() -> listener.events().poll() instanceof Event.Ended);
    }

    @Scenario
    void shutdownCancelsHereAndReachesThePeerBehindWhatHasLeft() {
        relyOn(Guarantee.PASSING);
        List<byte[]> messages =
                Stream.generate(() -> lab.bytes(1000)).limit(100).toList();
        sender.receiveUntagged(1, -1);
        messages.forEach(message -> sender.sendUntagged(message, receiver, Flags.NONE, 0));
        assertThat(lab.next(sender, 100)).allSatisfy(Done::succeeded);
        sender.endpoint().shutdown();
        assertThat(lab.next(sender).code()).isEqualTo(ErrorCode.CANCELLED);

        Event.Ended ended = lab.nextEvent(receiver, Event.Ended.class);
        assertThat(ended.endpoint()).isSameAs(receiver.endpoint());
        assertThat(ended.cause().code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
        for (byte[] message : messages) {
            byte[] buffer = receiver.receiveUntagged(1000, 0);
            lab.next(receiver).succeeded();
            assertThat(buffer).isEqualTo(message);
        }
        receiver.receiveUntagged(1, 1);
        receiver.sendUntagged(new byte[1], sender, Flags.NONE, 2);
        assertThat(lab.next(receiver, 2)).extracting(Done::code).containsOnly(ErrorCode.PEER_UNREACHABLE);
        assertThat(sender.events().poll()).isNull();
        assertThat(receiver.events().poll()).isNull();
    }

    @Scenario
    void oneListenerKeepsManyConnectionsApart() {
        List<Endpoint> callers = IntStream.range(0, 20)
                .mapToObj(i -> caller.domain()
                        .connect(
                                passive.address(),
                                new byte[] {(byte) i},
                                caller.options().build()))
                .toList();
        byte[] heard = new byte[callers.size()];
        for (int accepted = 0; accepted < callers.size(); ) {
            if (lab.nextEvent(listener, Event.class) instanceof Event.Requested requested) {
                ConnectionRequest request = requested.request();
                listener.accept(request, NOTHING);
                listener.endpoint().receive(heard, request.data().get(), 1, ANY, 0);
                accepted++;
            }
        }
        byte[] said = lab.bytes(callers.size());
        IntStream.range(0, said.length).forEach(i -> callers.get(i).inject(said, i, 1, Endpoint.CONNECTED_PEER));
        assertThat(lab.next(listener, said.length)).allSatisfy(Done::succeeded);
        assertThat(heard).isEqualTo(said);
    }

    @Scenario
    void waitForAnEventLastsItsTimeoutOrUntilThereIsOne() throws InterruptedException {
        long start = System.nanoTime();
        assertThat(listener.events().await(Duration.ofMillis(50))).isNull();
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(50));

        lab.automaticNode().connect(passive.address(), NOTHING);
        assertThat(listener.events().await(Duration.ofSeconds(30))).isInstanceOf(Event.Requested.class);
    }

    @Scenario
    void misuseThrowsAndLeavesTheRequestToBeAnswered() {
        byte[] tooMuch = new byte[mostData + 1];
        assertThatThrownBy(() -> caller.connect(passive.address(), tooMuch))
                .hasMessageContaining("limit of " + mostData);
        assertThatThrownBy(() -> caller.domain()
                        .connect(
                                passive.address(),
                                NOTHING,
                                EndpointOptions.on(caller.queue()).build()))
                .hasMessageContaining("events");
        ConnectionRequest request = call();
        assertThatThrownBy(() -> request.reject(tooMuch)).hasMessageContaining("limit of " + mostData);
        assertThatThrownBy(() -> listener.accept(request, tooMuch)).hasMessageContaining("limit of " + mostData);
        assertThatThrownBy(() -> caller.accept(request, NOTHING)).hasMessageContaining("another domain");
        assertThatThrownBy(listener.events()::close).hasMessageContaining("in use");
        assertThatThrownBy(() -> caller.endpoint().send(NOTHING, 0, 0, 1, 0)).hasMessageContaining("CONNECTED_PEER");

        listener.accept(request, NOTHING);
        assertDelivers(caller, listener, 8);
    }

    private ConnectionRequest call() {
        caller.connect(passive.address(), NOTHING);
        return lab.nextEvent(listener, Event.Requested.class).request();
    }
}
