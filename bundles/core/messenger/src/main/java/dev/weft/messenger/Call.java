package dev.weft.messenger;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Completion;
import dev.weft.api.FabricException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A send or receive as its caller sees it. It ends once, and all but {@link #ended} is guarded by the post's lock. */
abstract class Call<T extends @Nullable Object> {
    volatile boolean ended;

    /** Null if the caller has a future instead. */
    @Nullable
    Thread waiter;

    private final Post post;
    private @Nullable Promise promise;
    private @Nullable T result;
    private @Nullable RuntimeException failure;

    Call(Post post) {
        this.post = post;
    }

    /** Takes the completion of what it has posted. */
    abstract void completed(Completion completion);

    /** Undoes a call that has not ended, and returns false if it is too late. */
    abstract boolean undo();

    final CompletableFuture<T> promise() {
        promise = new Promise();
        post.poller.expectPromise();
        return promise;
    }

    final void end(@Nullable T outcome, @Nullable RuntimeException error) {
        if (!ended) {
            result = outcome;
            failure = error;
            ended = true;
            if (promise != null) {
                post.poller.keepPromise(promise::keep);
            } else if (waiter != null) {
                post.poller.wake(waiter);
            }
        }
    }

    /** Returns whether the call has now ended with nothing done. */
    final boolean withdraw() {
        synchronized (post) {
            if (ended || !undo()) {
                return false;
            }
            ended = true;
            if (promise != null) {
                post.poller.keepPromise(() -> {});
            }
            return true;
        }
    }

    /** For the thread that has waited. A failure gets that thread's stack. */
    @SuppressWarnings("NullAway") // it is null only where T is Void
    final T outcome() {
        if (failure instanceof FabricException cause) {
            throw new FabricException(cause.code(), cause.getMessage());
        } else if (failure != null) {
            throw failure;
        }
        return result;
    }

    /** Whoever ends it early must first withdraw the call, or a message would go to a future that nobody reads. */
    private final class Promise extends CompletableFuture<T> {
        @Override
        public boolean cancel(boolean interrupt) {
            return completeExceptionally(new CancellationException()) || isCancelled();
        }

        @Override
        public boolean complete(T value) {
            return withdraw() && super.complete(value);
        }

        @Override
        public boolean completeExceptionally(Throwable cause) {
            requireNonNull(cause);
            return withdraw() && super.completeExceptionally(cause);
        }

        void keep() {
            if (failure != null) {
                super.completeExceptionally(failure);
            } else {
                super.complete(outcome());
            }
        }
    }
}
