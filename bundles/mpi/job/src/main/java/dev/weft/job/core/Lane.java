package dev.weft.job.core;

import dev.weft.api.Completion;
import dev.weft.api.CompletionHandler;
import dev.weft.api.CompletionQueue;
import dev.weft.api.Domain;
import dev.weft.api.Endpoint;
import dev.weft.api.FabricException;
import dev.weft.job.select.Choice;
import dev.weft.job.select.Feature;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A virtual interface: an endpoint with its queue, and the state of everything on it. All of it is used between {@link #enter} and {@link #exit}. */
final class Lane implements CompletionHandler {
    /** The context of an inject whose failure loses a message of the program. */
    static final long INJECTED = 0;

    /** The context of an inject whose failure does not matter. */
    static final long COURTESY = -1;

    final Choice choice;
    final Domain domain;
    final CompletionQueue queue;
    final Endpoint endpoint;
    final Peers peers;
    final Envelopes envelopes;
    final Ops ops;
    final Backlog backlog = new Backlog();
    final Staging staging;
    final Control control;
    final Exposures exposures;
    final Transfers transfers;
    final Handshakes handshakes;
    final Protocol protocol;

    private final @Nullable ReentrantLock lock;
    private @Nullable FabricException lost;

    /** @param lock shared by the lanes of a domain, or null if threads take turns anyway */
    Lane(
            Choice choice,
            int ranks,
            Domain domain,
            CompletionQueue queue,
            Endpoint endpoint,
            Peers peers,
            @Nullable ReentrantLock lock) {
        this.choice = choice;
        this.domain = domain;
        this.queue = queue;
        this.endpoint = endpoint;
        this.peers = peers;
        this.lock = lock;
        envelopes = new Envelopes(choice.set().bits());
        ops = new Ops(this);
        staging = new Staging(
                choice.tuning().packBuffersPerChunk(), choice.tuning().mostPackBuffers());
        control = new Control(this);
        exposures = new Exposures(this);
        transfers = new Transfers(this);
        handshakes = new Handshakes(this, ranks);
        protocol = choice.has(Feature.TAGGED) ? new TaggedProtocol(this, ranks) : new ActiveProtocol(this);
    }

    void enter() {
        if (lock != null) {
            lock.lock();
        }
    }

    void exit() {
        if (lock != null) {
            lock.unlock();
        }
    }

    /** For the paths where an allocation does not matter. */
    <T extends @Nullable Object> T locked(Supplier<T> work) {
        enter();
        try {
            return work.get();
        } finally {
            exit();
        }
    }

    void lockedRun(Runnable work) {
        enter();
        try {
            work.run();
        } finally {
            exit();
        }
    }

    /** Leaves the lane to a thread that has it or wants it. */
    int progress() {
        if (lock != null && (lock.hasQueuedThreads() || !lock.tryLock())) {
            return 0;
        }
        try {
            return poll();
        } finally {
            exit();
        }
    }

    int poll() {
        int work = queue.poll(this);
        if (!backlog.isEmpty()) {
            work += backlog.retry();
        }
        if (lost != null) {
            throw takeLoss(lost);
        }
        return work;
    }

    /** Notes that a message which counted as sent has failed. The next poll throws. */
    void lose(@Nullable FabricException failure) {
        if (lost == null) {
            lost = failure;
        }
    }

    @Override
    public void onCompletion(Completion completion) {
        int id = (int) completion.context();
        if (id > 0) {
            Op op = ops.at(id);
            Step step = op.step;
            if (step == null) {
                ((TaggedProtocol) protocol).received(op, completion);
            } else {
                step.completed(op, completion);
            }
        } else if (id == INJECTED) {
            lose(completion.error());
        }
    }

    private FabricException takeLoss(FabricException failure) {
        lost = null;
        return new FabricException(failure.code(), "a message was lost: " + failure.getMessage(), failure);
    }
}
