package dev.weft.messenger;

import static java.util.Objects.requireNonNull;

import dev.weft.api.AddressVector;
import dev.weft.api.Completion;
import dev.weft.api.CompletionHandler;
import dev.weft.api.CompletionQueue;
import dev.weft.api.Domain;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointOptions;
import dev.weft.api.ErrorCode;
import dev.weft.api.Fabric;
import dev.weft.api.FabricException;
import dev.weft.api.Limit;
import dev.weft.api.Offer;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A messenger's endpoint, and the calls that it has posted. Its monitor guards the state of the whole messenger. */
final class Post implements CompletionHandler {
    /** The context of a send that nobody waits for. Those of calls are their places in the table. */
    static final long INJECTED = -1;

    private static final long PROBE = -2;

    final Endpoint endpoint;
    final Poller poller;
    final Receives receives;
    final Peers peers;

    private final Fabric fabric;
    private final CompletionQueue queue;
    private final List<@Nullable Call<?>> calls = new ArrayList<>();
    private final BitSet used = new BitSet();

    /** Those with a send that found no room. */
    private final Set<Outbox> blocked = new LinkedHashSet<>();

    private volatile boolean anyBlocked;
    private boolean closing;
    private boolean shut;
    private int lostInClosing;

    Post(Fabric fabric, Offer offer, byte @Nullable [] secret, int largestMessage) {
        this.fabric = fabric;
        Domain domain = fabric.openDomain(offer);
        AddressVector vector = domain.openAddressVector();
        queue = domain.openCompletionQueue();
        EndpointOptions.Builder options = EndpointOptions.on(queue).peers(vector);
        endpoint = domain.openEndpoint((secret == null ? options : options.authKey(secret)).build());
        poller = new Poller(this, queue);
        receives = new Receives(this, largestMessage);
        peers = new Peers(this, vector, (int) offer.limits().get(Limit.INJECT_SIZE));
        awaitProbe();
        poller.start();
    }

    /** Gives a call a context, posts it, and returns whether there was room. */
    boolean post(Call<?> call, LongPredicate posting) {
        int context = used.nextClearBit(0);
        if (!posting.test(context)) {
            return false;
        }
        used.set(context);
        if (context == calls.size()) {
            calls.add(call);
        } else {
            calls.set(context, call);
        }
        return true;
    }

    Stream<Call<?>> posted() {
        return used.stream().mapToObj(context -> requireNonNull(calls.get(context)));
    }

    @Override
    public synchronized void onCompletion(Completion completion) {
        long context = completion.context();
        FabricException error = completion.error();
        if (context >= 0) {
            Call<?> call = requireNonNull(calls.set((int) context, null));
            used.clear((int) context);
            call.completed(completion);
        } else if (context == PROBE && error == null) {
            awaitProbe();
        } else if (context == INJECTED && error != null) {
            Peer peer = peers.numbered(completion.peer());
            if (peer != null) {
                peer.outbox.lose(error);
            } else {
                reportLoss(error);
            }
        }
    }

    void retryLater(Outbox outbox) {
        blocked.add(outbox);
        anyBlocked = true;
    }

    /** For the thread that polls, between two polls. */
    void upkeep() {
        if (anyBlocked) {
            synchronized (this) {
                List<Outbox> retried = List.copyOf(blocked);
                blocked.clear();
                anyBlocked = false;
                retried.forEach(Outbox::advance);
            }
        }
        peers.forgetUnused(() -> queue.poll(this));
    }

    /** Tells of an accepted message that will not arrive, in case no later call does. */
    void reportLoss(FabricException cause) {
        if (closing) {
            lostInClosing++;
        } else {
            System.getLogger(Messenger.class.getName()).log(Level.WARNING, "a message was lost: " + cause.getMessage());
        }
    }

    void checkOpen() {
        if (closing) {
            throw new IllegalStateException("the messenger is closed");
        }
    }

    void close(Duration linger) {
        try {
            linger(linger);
            endpoint.close();
            poller.drain();
        } finally {
            fabric.close();
            shut(new FabricException(ErrorCode.CANCELLED, "the messenger was closed"));
            poller.join();
        }
        synchronized (this) {
            if (lostInClosing > 0) {
                throw new FabricException(
                        ErrorCode.TIMED_OUT,
                        "the messenger closed with " + lostInClosing + " messages that their peers had not taken");
            }
        }
    }

    /** Ends every call. The endpoint is closed already, or its provider is gone. */
    synchronized void shut(FabricException cause) {
        if (!shut) {
            shut = true;
            closing = true;
            posted().toList().forEach(call -> call.end(null, cause));
            peers.all().forEach(peer -> peer.outbox.failWaiting(cause));
            poller.stop();
        }
    }

    private void linger(Duration linger) {
        List<Call<?>> flushes;
        synchronized (this) {
            flushes = closing
                    ? List.of()
                    : peers.all().stream()
                            .<Call<?>>flatMap(peer -> peer.outbox.flushIfUsed().stream())
                            .toList();
            closing = true;
        }
        long start = System.nanoTime();
        flushes.forEach(flush ->
                poller.awaitUninterruptibly(flush, Math.max(0, linger.toNanos() - (System.nanoTime() - start))));
    }

    /** Peers send an empty untagged message to learn whether this side has all before it. */
    private void awaitProbe() {
        if (!closing) {
            endpoint.receive(new byte[0], 0, 0, AddressVector.ANY, PROBE);
        }
    }
}
