package dev.weft.messenger;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.Completion;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The sends to one peer. A call waits here, where it can still be withdrawn, until the peer has answered once and there is
 * room. Once it is posted, it goes on whatever its caller does.
 */
final class Outbox {
    /** How many copied bytes may wait for the peer, unless they are one message. */
    private static final long MOST_COPIED = 4 << 20;

    /** An inject frees its room silently. One in so many says so, which wakes a send that has found none. */
    private static final int REPORTING_INJECTS = 256;

    private final Post post;
    private final Peer peer;
    private final Address address;
    private final int injectSize;
    private final SequencedSet<Send> waiting = new LinkedHashSet<>();

    /** Whether a short message can skip all this. Set after {@link #number}. */
    private volatile boolean clear;

    private long number = AddressVector.UNKNOWN;
    private boolean answering;
    private boolean probing;
    /** Whether a message has been posted since the last flush. */
    private boolean used;

    private int posted;
    private int flushes;
    private long copied;
    private @Nullable FabricException loss;

    /** Threads race here, which only moves the report. */
    private int injects;

    private enum Kind {
        /** It ends for its caller as soon as it is posted. */
        COPIED,
        LENT,
        /** It waits for those before it to complete. */
        FLUSH,
        /** It finds out whether the peer is there, and has no caller. */
        PROBE
    }

    Outbox(Post post, Peer peer, Address address, int injectSize) {
        this.post = post;
        this.peer = peer;
        this.address = address;
        this.injectSize = injectSize;
    }

    long number() {
        if (number == AddressVector.UNKNOWN) {
            number = post.peers.numberOf(address);
        }
        return number;
    }

    void send(long tag, Bytes message, Duration timeout) throws InterruptedException, TimeoutException {
        requireNonNull(timeout, "timeout");
        if (!inject(tag, message)) {
            await(new Send(Kind.COPIED, tag, message.copy()), timeout);
        }
    }

    @SuppressWarnings("NullAway") // the value of a future of Void is null
    CompletableFuture<Void> promise(long tag, Bytes message) {
        if (inject(tag, message)) {
            return CompletableFuture.completedFuture(null);
        }
        // An inject takes a confined segment too, and which way a message goes must not decide that.
        Send send = new Send(Kind.LENT, tag, message.length() <= injectSize ? message.copy() : message);
        synchronized (post) {
            post.checkOpen();
            CompletableFuture<Void> future = send.promise();
            submit(send);
            return future;
        }
    }

    void flush(Duration timeout) throws InterruptedException, TimeoutException {
        await(new Send(Kind.FLUSH, 0, Bytes.NONE), timeout);
    }

    /** For closing, on the thread that will wait. */
    Call<?> startFlush() {
        Send flush = new Send(Kind.FLUSH, 0, Bytes.NONE);
        flush.waiter = Thread.currentThread();
        submit(flush);
        return flush;
    }

    /** Asks the peer to confirm what it was sent, if that holds nothing up. */
    void confirm() {
        if (used && posted == 0 && loss == null && waiting.isEmpty()) {
            submit(new Send(Kind.FLUSH, 0, Bytes.NONE));
        }
    }

    String lateness(Duration timeout) {
        return peer + (answering ? " has not taken earlier messages" : " has not answered") + " within "
                + timeout.toMillis() + " ms";
    }

    void heard() {
        if (!answering) {
            answering = true;
            advance();
        }
    }

    /** An accepted message has failed. What waits must not follow it as if nothing were missing. */
    void lose(FabricException cause) {
        if (loss == null) {
            post.reportLoss(cause);
        }
        FabricException lost = new FabricException(
                cause.code(), "an earlier message to " + peer + " may be lost: " + cause.getMessage());
        loss = waiting.isEmpty() ? lost : null;
        failWaiting(lost);
    }

    void failWaiting(FabricException cause) {
        answering = false;
        clear = false;
        used = false;
        post.unconfirmed.remove(this);
        while (!waiting.isEmpty()) {
            waiting.removeFirst().end(null, cause);
        }
    }

    /** Posts what may go. */
    void advance() {
        if (!answering && !probing && !waiting.isEmpty()) {
            probing = new Send(Kind.PROBE, 0, Bytes.NONE).post();
        }
        while (answering && !waiting.isEmpty() && waiting.getFirst().mayGo()) {
            Send first = waiting.getFirst();
            if (!first.post()) {
                break;
            }
            waiting.remove(first);
        }
        clear = used && answering && loss == null && waiting.isEmpty();
    }

    private boolean inject(long tag, Bytes message) {
        if (tag < 0) {
            throw new IllegalArgumentException("the tag " + tag + " is negative");
        }
        if (!clear || message.length() > injectSize) {
            return false;
        }
        int report = ++injects % REPORTING_INJECTS == 0 ? Flags.COMPLETION : Flags.NONE;
        try {
            return message.send(post.endpoint, number, tag, Flags.TAGGED | Flags.INJECT | report, Post.INJECTED);
        } finally {
            Reference.reachabilityFence(peer); // or another peer could have the number by now
        }
    }

    private void await(Send send, Duration timeout) throws InterruptedException, TimeoutException {
        long nanos = TimeUnit.NANOSECONDS.convert(timeout);
        send.waiter = Thread.currentThread();
        synchronized (post) {
            post.checkOpen();
            submit(send);
        }
        try {
            if (!post.poller.await(send, nanos) && send.withdraw()) {
                throw new TimeoutException(lateness(timeout));
            }
        } catch (InterruptedException e) {
            if (send.withdraw()) {
                throw e;
            }
            Thread.currentThread().interrupt();
        }
        var _ = send.outcome();
    }

    private void submit(Send send) {
        if (send.kind == Kind.FLUSH) {
            post.hearOfLosses();
        }
        if (loss != null) {
            send.end(null, loss);
            loss = null;
        } else {
            waiting.add(send);
            advance();
        }
    }

    private final class Send extends Call<Void> {
        private final Kind kind;
        private final long tag;
        private final Bytes message;

        Send(Kind kind, long tag, Bytes message) {
            super(post);
            this.kind = kind;
            this.tag = tag;
            this.message = message;
        }

        boolean mayGo() {
            return switch (kind) {
                case COPIED ->
                    copied == 0 || message.length() <= injectSize || copied + message.length() <= MOST_COPIED;
                case FLUSH -> posted == 0;
                case LENT, PROBE -> true;
            };
        }

        /** Returns false if it must be tried again. */
        boolean post() {
            int flags = isMessage() ? Flags.TAGGED : Flags.DELIVERY_COMPLETE;
            try {
                if (!post.post(this, context -> message.send(post.endpoint, number(), tag, flags, context))) {
                    post.retryLater(Outbox.this);
                    return false;
                }
            } catch (RuntimeException e) {
                end(null, e);
                return kind != Kind.PROBE;
            }
            used = kind == Kind.PROBE ? used : kind != Kind.FLUSH;
            flushes += kind == Kind.FLUSH ? 1 : 0;
            if (isMessage()) {
                posted++;
                post.unconfirmed.add(Outbox.this);
            }
            if (kind == Kind.COPIED) {
                copied += message.length();
                end(null, null);
            }
            return true;
        }

        @Override
        boolean undo() {
            boolean unposted = waiting.remove(this);

            advance();
            return unposted || kind == Kind.FLUSH;
        }

        @Override
        void completed(Completion completion) {
            FabricException error = completion.error();
            posted -= isMessage() ? 1 : 0;
            copied -= kind == Kind.COPIED ? message.length() : 0;
            probing &= kind != Kind.PROBE;
            flushes -= kind == Kind.FLUSH ? 1 : 0;
            if (kind == Kind.FLUSH) {
                post.hearOfLosses();
            }
            boolean tells = kind == Kind.FLUSH && loss != null && waiter != null && !ended;
            end(null, tells ? loss : error);
            loss = tells ? null : loss;
            if (error == null) {
                answering |= kind == Kind.PROBE;
                if (!used && flushes == 0) {
                    post.unconfirmed.remove(Outbox.this);
                }
            } else if (kind == Kind.COPIED) {
                lose(error);
            } else if (error.code() != ErrorCode.BAD_BUFFER) {
                failWaiting(error);
            }
            advance();
        }

        private boolean isMessage() {
            return kind == Kind.COPIED || kind == Kind.LENT;
        }
    }
}
