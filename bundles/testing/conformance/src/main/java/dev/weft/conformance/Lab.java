package dev.weft.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Event;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.PassiveEndpoint;
import dev.weft.api.Progress;
import dev.weft.api.Registry;
import dev.weft.api.Threading;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The endpoints of one test, each in a domain of its own, and the polling of them all on the test's thread. */
public final class Lab implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("weft.conformance.patience", 60));

    private final Registry registry;
    private final Supplier<Hints.Builder> hints;
    private final List<Node> polled = new ArrayList<>();
    private final List<Node> all = new ArrayList<>();
    private final Random random = new Random(1);

    public Lab(Registry registry, Supplier<Hints.Builder> hints) {
        this.registry = registry;
        this.hints = hints;
    }

    /** Whether this lab's provider, with no further layer on it, meets these hints. */
    public boolean canOffer(UnaryOperator<Hints.Builder> change) {
        String provider = offer().provider();
        return registry.explain(change.apply(hints.get()).build()).offers().stream()
                .anyMatch(each -> each.provider().equals(provider));
    }

    /** What this lab's nodes are opened from. */
    public Offer offer() {
        return registry.offers(hints.get().build()).getFirst();
    }

    /** Connects two nodes, if their endpoints are of the kind that needs it. */
    public void link(Node caller, Node listener) {
        if (caller.isOfConnections()) {
            try (PassiveEndpoint passive = listener.domain().listen(listener.events())) {
                caller.connect(passive.address(), new byte[0]);
                listener.accept(nextEvent(listener, Event.Requested.class).request(), new byte[0]);
                nextEvent(listener, Event.Connected.class);
                nextEvent(caller, Event.Connected.class);
            }
        }
    }

    /** The node's next event, which must be of this kind. */
    public <T extends Event> T nextEvent(Node node, Class<T> kind) {
        List<Event> next = new ArrayList<>();
        pollUntil(() -> {
            Event event = node.events().poll();
            return event != null && next.add(event);
        });
        assertThat(next.getFirst()).isInstanceOf(kind);
        return kind.cast(next.getFirst());
    }

    public Node node() {
        return node(UnaryOperator.identity());
    }

    public Node node(UnaryOperator<Hints.Builder> change) {
        Node node = unpolledNode(change);
        polled.add(node);
        return node;
    }

    /** A node that this lab closes, but never polls. */
    public Node unpolledNode(UnaryOperator<Hints.Builder> change) {
        Node node = new Node(registry, change.apply(hints.get()).build());
        all.add(node);
        return node;
    }

    /** A node with the default threading and progress, whatever this lab's hints say. */
    public Node automaticNode() {
        return unpolledNode(builder -> builder.threading(Threading.SAFE).progress(Progress.AUTOMATIC));
    }

    public void close(Node node) {
        polled.remove(node);
        node.close();
    }

    /** Seeded contents, different at each call. */
    public byte[] bytes(int size) {
        byte[] bytes = new byte[size];
        random.nextBytes(bytes);
        return bytes;
    }

    public void pollUntil(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new AssertionError("still waiting after " + PATIENCE.toSeconds() + " s");
            }
            polled.forEach(Node::poll);
        }
    }

    /** Polls for long enough that what can arrive has arrived. */
    public void settle() {
        pollFor(Duration.ofMillis(150));
    }

    /** Polls for long enough that what should not happen most likely would. */
    public void glance() {
        pollFor(Duration.ofMillis(20));
    }

    private void pollFor(Duration time) {
        long start = System.nanoTime();
        pollUntil(() -> System.nanoTime() - start > time.toNanos());
    }

    /** The node's next completion. */
    public Done next(Node node) {
        pollUntil(() -> !node.done().isEmpty());
        return node.done().removeFirst();
    }

    public List<Done> next(Node node, int count) {
        return Stream.generate(() -> next(node)).limit(count).toList();
    }

    @Override
    public void close() {
        all.forEach(Node::close);
    }
}
