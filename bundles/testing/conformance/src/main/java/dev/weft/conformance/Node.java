package dev.weft.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.AddressVector;
import dev.weft.api.CompletionQueue;
import dev.weft.api.Domain;
import dev.weft.api.Endpoint;
import dev.weft.api.Fabric;
import dev.weft.api.Hints;
import dev.weft.api.Limits;
import dev.weft.api.Offer;
import dev.weft.api.Registry;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/** An endpoint with all that it needs, and the completions read from it so far. */
public final class Node implements AutoCloseable {
    private final Fabric fabric;
    private final Domain domain;
    private final AddressVector peers;
    private final CompletionQueue queue;
    private final Endpoint endpoint;
    private final Deque<Done> done = new ArrayDeque<>();

    public Node(Registry registry, Hints hints) {
        Offer offer = registry.offers(hints).getFirst();
        fabric = registry.openFabric(offer);
        domain = fabric.openDomain(offer);
        peers = domain.openAddressVector();
        queue = domain.openCompletionQueue();
        endpoint = domain.openEndpoint(peers, queue);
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
        return endpoint;
    }

    public Deque<Done> done() {
        return done;
    }

    /** The other node's number here. */
    public long peer(Node other) {
        return peers.insert(other.endpoint.address());
    }

    /** Posts a tagged send, which must be accepted. */
    public void send(byte[] message, Node to, long tag, long context) {
        assertThat(endpoint.sendTagged(message, 0, message.length, peer(to), tag, context))
                .isTrue();
    }

    /** Posts a tagged receive from any source, which must be accepted, and returns its buffer. */
    public byte[] receive(int size, long tag, long context) {
        return receive(size, AddressVector.ANY, tag, 0, context);
    }

    public byte[] receive(int size, long source, long tag, long ignore, long context) {
        byte[] buffer = new byte[size];
        assertThat(endpoint.receiveTagged(buffer, 0, size, source, tag, ignore, context))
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
