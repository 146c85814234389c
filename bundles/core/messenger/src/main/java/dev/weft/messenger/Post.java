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
import dev.weft.api.Event;
import dev.weft.api.EventQueue;
import dev.weft.api.Fabric;
import dev.weft.api.FabricException;
import dev.weft.api.Limit;
import dev.weft.api.Offer;
import dev.weft.api.PeerPath;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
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
    private final EventQueue events;
    private final List<@Nullable Call<?>> calls = new ArrayList<>();
    private final BitSet used = new BitSet();

    /** Those with a send that found no room. */
    private final Set<Outbox> blocked = new LinkedHashSet<>();

    /** Those with messages that their peer has not confirmed. This keeps their peers from being forgotten. */
    final Set<Outbox> unconfirmed = new HashSet<>();

    private volatile boolean anyBlocked;
    private boolean closing;
    private boolean shut;
    private @Nullable FabricException failedInClosing;

    Post(Fabric fabric, Offer offer, byte @Nullable [] secret, int largestMessage) {
        this.fabric = fabric;
        Domain domain = fabric.openDomain(offer);
        AddressVector vector = domain.openAddressVector();
        queue = domain.openCompletionQueue();
        events = domain.openEventQueue();
        EndpointOptions.Builder options =
                EndpointOptions.on(queue).peers(vector).events(events);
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

    /** About once a second. */
    synchronized void tick() {
        if (!closing) {
            hearOfLosses();
            List.copyOf(unconfirmed).forEach(Outbox::confirm);
        }
    }

    /** Short messages complete when they leave, so only the link knows if their peer went without them. */
    void hearOfLosses() {
        try {
            for (Event event; (event = events.poll()) != null; ) {
                if (event instanceof Event.PathChanged(Endpoint _, PeerPath path) && path.messagesLost()) {
                    peers.at(path.peer()).outbox.lose(new FabricException(ErrorCode.PEER_UNREACHABLE, path.reason()));
                }
            }
        } catch (IllegalStateException _) {
            // The fabric has been closed, which the next poll finds too.
        }
    }

    /** Tells of an accepted message that may not arrive, in case no later call does. */
    void reportLoss(FabricException cause) {
        if (closing) {
            failedInClosing = failedInClosing != null ? failedInClosing : cause;
        } else {
            System.getLogger(Messenger.class.getName())
                    .log(Level.WARNING, "a message may have been lost: " + cause.getMessage());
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
            if (failedInClosing != null) {
                throw new FabricException(
                        failedInClosing.code(),
                        "the messenger closed with messages that may be lost: " + failedInClosing.getMessage());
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
        Map<Outbox, Call<?>> flushes = new HashMap<>();
        synchronized (this) {
            if (!closing) {
                closing = true;
                hearOfLosses();
                List.copyOf(unconfirmed).forEach(outbox -> flushes.put(outbox, outbox.startFlush()));
            }
        }
        long start = System.nanoTime();
        flushes.forEach((outbox, flush) -> {
            if (!poller.awaitUninterruptibly(flush, Math.max(0, linger.toNanos() - (System.nanoTime() - start)))) {
                synchronized (this) {
                    reportLoss(new FabricException(ErrorCode.TIMED_OUT, outbox.lateness(linger)));
                }
            }
        });
    }

    /** Peers send an empty untagged message to learn whether this side has all before it. */
    private void awaitProbe() {
        if (!closing) {
            endpoint.receive(new byte[0], 0, 0, AddressVector.ANY, PROBE);
        }
    }
}
