package dev.weft.conformance;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.CompletionQueue;
import dev.weft.api.ConnectionRequest;
import dev.weft.api.Domain;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointOptions;
import dev.weft.api.EndpointType;
import dev.weft.api.EventQueue;
import dev.weft.api.Fabric;
import dev.weft.api.Hints;
import dev.weft.api.Limits;
import dev.weft.api.Offer;
import dev.weft.api.Registry;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An endpoint with all that it needs, and the completions read from it so far. A node of connected endpoints has one
 * once it has connected or accepted.
 */
public final class Node implements AutoCloseable {
    private final Fabric fabric;
    private final Domain domain;
    private final AddressVector peers;
    private final CompletionQueue queue;
    private final EventQueue events;
    private final Deque<Done> done = new ArrayDeque<>();
    private UnaryOperator<EndpointOptions.Builder> options = UnaryOperator.identity();
    private @Nullable Endpoint endpoint;

    public Node(Registry registry, Hints hints) {
        Offer offer = registry.offers(hints).getFirst();
        fabric = registry.openFabric(offer);
        domain = fabric.openDomain(offer);
        peers = domain.openAddressVector();
        queue = domain.openCompletionQueue();
        events = domain.openEventQueue();
        reopen(options);
    }

    /** Closes the endpoint, forgets its completions and events, and gives the next one these options. */
    public void reopen(UnaryOperator<EndpointOptions.Builder> change) {
        if (endpoint != null) {
            endpoint.close();
            poll();
            done.clear();
            Stream.generate(events::poll).takeWhile(Objects::nonNull).forEach(_ -> {});
        }
        options = change;
        endpoint = isOfConnections() ? null : domain.openEndpoint(options().build());
    }

    public void connect(Address listener, byte[] data) {
        endpoint = domain.connect(listener, data, options().build());
    }

    public void accept(ConnectionRequest request, byte[] data) {
        endpoint = domain.accept(request, data, options().build());
    }

    /** What this node opens its endpoint with. */
    public EndpointOptions.Builder options() {
        EndpointOptions.Builder least = EndpointOptions.on(queue);
        return options.apply(isOfConnections() ? least.events(events) : least.peers(peers));
    }

    boolean isOfConnections() {
        return domain.offer().endpointType() == EndpointType.CONNECTED;
    }

    public EventQueue events() {
        return events;
    }

    public Domain domain() {
        return domain;
    }

    public Limits limits() {
        return domain.offer().limits();
    }

    public AddressVector peers() {
        return peers;
    }

    public CompletionQueue queue() {
        return queue;
    }

    public Endpoint endpoint() {
        return requireNonNull(endpoint, "the node is not connected");
    }

    public Deque<Done> done() {
        return done;
    }

    /** The other node's number here. */
    public long peer(Node other) {
        return isOfConnections()
                ? Endpoint.CONNECTED_PEER
                : peers.insert(other.endpoint().address());
    }

    /** Posts an untagged send, which must be accepted. */
    public void sendUntagged(byte[] message, Node to, int flags, long context) {
        assertThat(endpoint().send(message, 0, message.length, peer(to), 0, 0, flags, context))
                .isTrue();
    }

    /** Posts an untagged receive from any source, which must be accepted, and returns its buffer. */
    public byte[] receiveUntagged(int size, long context) {
        byte[] buffer = new byte[size];
        assertThat(endpoint().receive(buffer, 0, size, AddressVector.ANY, context))
                .isTrue();
        return buffer;
    }

    /** Posts a tagged send, which must be accepted. */
    public void send(byte[] message, Node to, long tag, long context) {
        assertThat(endpoint().sendTagged(message, 0, message.length, peer(to), tag, context))
                .isTrue();
    }

    /** Posts a tagged receive from any source, which must be accepted, and returns its buffer. */
    public byte[] receive(int size, long tag, long context) {
        return receive(size, AddressVector.ANY, tag, 0, context);
    }

    public byte[] receive(int size, long source, long tag, long ignore, long context) {
        byte[] buffer = new byte[size];
        assertThat(endpoint().receiveTagged(buffer, 0, size, source, tag, ignore, context))
                .isTrue();
        return buffer;
    }

    public void poll() {
        queue.poll(completion -> done.add(Done.of(completion)));
    }

    /** The next completion, by a blocking wait on this node alone. */
    public Done await() throws InterruptedException {
        if (done.isEmpty()) {
            int count = queue.await(completion -> done.add(Done.of(completion)), Duration.ofSeconds(30));
            assertThat(count).as("completions within 30 s").isPositive();
        }
        return done.removeFirst();
    }

    @Override
    public void close() {
        fabric.close();
    }
}
