package dev.weft.messenger;

import dev.weft.api.AddressVector;
import dev.weft.api.Completion;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.FittedArray;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Posts a messenger's receives, and keeps the messages of those that gave up while they were arriving. */
final class Receives {
    /** How long past its end a receive without a buffer waits for a message that has matched it. */
    private static final long GRACE_NANOS = 1_000_000_000;

    private static final long LOOK_NANOS = 10_000_000;

    private final Post post;
    private final int largestMessage;
    private final List<Message> unclaimed = new ArrayList<>();
    private long turns;

    Receives(Post post, int largestMessage) {
        this.post = post;
        this.largestMessage = largestMessage;
    }

    Message await(@Nullable Peer sender, long tag, @Nullable Bytes into, Duration timeout)
            throws InterruptedException, TimeoutException {
        long nanos = TimeUnit.NANOSECONDS.convert(timeout);
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        Receive receive = new Receive(sender, tag, into);
        receive.waiter = Thread.currentThread();
        synchronized (post) {
            receive.start();
        }
        try {
            if (!post.poller.await(receive, nanos) && giveUp(receive)) {
                throw new TimeoutException("no message with " + (tag == Source.ANY_TAG ? "any tag" : "tag " + tag)
                        + (sender == null ? "" : " from " + sender) + " came within " + timeout.toMillis() + " ms");
            }
        } catch (InterruptedException e) {
            if (giveUp(receive)) {
                throw e;
            }
            Thread.currentThread().interrupt();
        }
        return receive.outcome();
    }

    CompletableFuture<Message> promise(@Nullable Peer sender, long tag, @Nullable Bytes into) {
        Receive receive = new Receive(sender, tag, into);
        synchronized (post) {
            Message early = receive.takeUnclaimed();
            if (early == null) {
                receive.post();
            }
            CompletableFuture<Message> future = receive.promise();
            if (early != null) {
                receive.take(early);
            }
            return future;
        }
    }

    /** Returns false if the receive has ended by itself instead. */
    private boolean giveUp(Receive receive) {
        for (long waited = 0; !receive.withdraw(); waited += LOOK_NANOS) {
            if (post.poller.awaitUninterruptibly(receive, LOOK_NANOS)) {
                return false;
            }
            receive.desertable = receive.into == null && waited >= GRACE_NANOS;
        }
        return true;
    }

    private void passOn(Message message) {
        post.posted()
                .flatMap(call -> call instanceof Receive receive && !receive.ended && receive.accepts(message)
                        ? Stream.of(receive)
                        : Stream.empty())
                .sorted(Comparator.comparingLong(receive -> receive.turn))
                .filter(Receive::unpost)
                .findFirst()
                .ifPresentOrElse(receive -> receive.take(message), () -> unclaimed.add(message));
    }

    private final class Receive extends Call<Message> {
        final @Nullable Bytes into;
        long turn;
        boolean desertable;

        private final @Nullable Peer sender;
        private final long tag;
        private @Nullable FittedArray array;
        private long context;

        Receive(@Nullable Peer sender, long tag, @Nullable Bytes into) {
            super(post);
            if (tag < Source.ANY_TAG) {
                throw new IllegalArgumentException("the tag " + tag + " is negative");
            }
            this.sender = sender;
            this.tag = tag;
            this.into = into;
        }

        void start() {
            Message early = takeUnclaimed();
            if (early == null) {
                post();
            } else {
                take(early);
            }
        }

        @Nullable
        Message takeUnclaimed() {
            post.checkOpen();
            for (int i = 0; i < unclaimed.size(); i++) {
                if (accepts(unclaimed.get(i))) {
                    return unclaimed.remove(i);
                }
            }
            return null;
        }

        void post() {
            turn = turns++;
            if (!post.post(this, this::postAs)) {
                throw new IllegalStateException("a messenger can have at most 65,535 receives waiting");
            }
        }

        boolean accepts(Message message) {
            return (tag == Source.ANY_TAG || tag == message.tag())
                    && (sender == null || sender.equals(message.sender()));
        }

        boolean unpost() {
            try {
                return post.endpoint.cancel(context);
            } catch (IllegalStateException | FabricException _) {
                return false; // the endpoint has ended, and so will this
            }
        }

        void take(Message message) {
            if (into == null) {
                end(message, null);
            } else if (message.length() > into.length()) {
                end(null, tooLong(message));
            } else {
                try {
                    into.segment().copyFrom(MemorySegment.ofArray(message.bytes()));
                    end(new Message(message.sender(), message.tag(), message.length(), null), null);
                } catch (RuntimeException unusable) {
                    end(null, unusable);
                    passOn(message);
                }
            }
        }

        @Override
        boolean undo() {
            return unpost() || desertable;
        }

        @Override
        void completed(Completion completion) {
            FabricException error = completion.error();
            if (error == null || error.code() == ErrorCode.TRUNCATED) {
                Message message = new Message(
                        post.peers.senderOf(completion),
                        completion.tag(),
                        completion.messageLength(),
                        array == null ? null : array.bytes());
                if (ended && error == null) {
                    passOn(message);
                } else {
                    end(message, error == null ? null : tooLong(message));
                }
            } else if (sender == null && !ended && error.code() == ErrorCode.PEER_UNREACHABLE) {
                restart(); // a sender that went during its message is not this caller's concern
            } else {
                end(null, error);
            }
        }

        private void restart() {
            try {
                start();
            } catch (RuntimeException e) {
                end(null, e);
            }
        }

        private boolean postAs(long given) {
            context = given;
            long source = sender == null ? AddressVector.ANY : sender.outbox.number();
            long ignore = tag == Source.ANY_TAG ? -1 : 0;
            if (into != null) {
                return into.receive(post.endpoint, source, tag, ignore, context);
            }
            array = new FittedArray(largestMessage);
            return post.endpoint.receiveTagged(array, source, tag, ignore, context);
        }

        private FabricException tooLong(Message message) {
            return new FabricException(
                    ErrorCode.TRUNCATED,
                    "a message of " + message + " is longer than "
                            + (into == null
                                    ? "the messenger's largest, " + largestMessage
                                    : "its buffer, " + into.length()));
        }
    }
}
