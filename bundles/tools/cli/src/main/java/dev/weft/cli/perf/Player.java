package dev.weft.cli.perf;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Completion;
import dev.weft.api.CompletionHandler;
import dev.weft.api.CompletionQueue;
import dev.weft.api.Endpoint;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One side's part in a workload. Messages within the inject limit are injected. */
final class Player implements CompletionHandler {
    /** The other side, and the key of its incoming buffer. */
    record Opponent(long peer, long key) {}

    private static final long TAG = 1;
    private static final long READY_TAG = 30_000;
    private static final long MEET_TAG = 30_001;

    /** The place, and so the context, of a message that is no part of the payload. */
    private static final int SIGNAL = -1;

    private static final int POLLS_PER_CHECK = 1 << 16;

    private final Plan plan;
    private final boolean leads;
    private final Endpoint endpoint;
    private final CompletionQueue queue;
    private final long peer;
    private final long key;
    private final long signalAt;
    private final Payloads out;
    private final Payloads in;
    private final @Nullable Verifier verifier;
    private final Watchdog watchdog;
    private final int injectSize;
    private final long size;
    private final long stride;
    private final int window;

    private long posted;
    private long completed;
    private int polls;

    Player(Plan plan, boolean leads, Session session, Payloads out, Payloads in, Opponent opponent, Watchdog watchdog) {
        this.plan = plan;
        this.leads = leads;
        this.out = out;
        this.in = in;
        peer = opponent.peer();
        key = opponent.key();
        signalAt = plan.workload().isOneSided() ? plan.size() : 0;
        this.watchdog = watchdog;
        endpoint = session.endpoint();
        queue = session.queue();

        verifier = plan.verify() ? new Verifier(plan, out.memory(), in.memory()) : null;
        injectSize = session.offer().limits().injectSize();
        size = plan.size();
        stride = plan.stride();
        window = plan.window();
    }

    /** Plays these iterations together with the other side, and returns how many nanoseconds they took. */
    long play(long iterations) {
        meet();
        long start = System.nanoTime();
        for (long i = 0; i < iterations; i++) {
            iterate();
        }
        meet();
        return System.nanoTime() - start;
    }

    /** As {@link #play}, but reports the time of each iteration; reading the clock makes that a little slower. */
    void sample(long iterations, LongConsumer nanos) {
        meet();
        long last = System.nanoTime();
        for (long i = 0; i < iterations; i++) {
            iterate();
            long now = System.nanoTime();
            nanos.accept(now - last);
            last = now;
        }
        meet();
    }

    @Override
    public void onCompletion(Completion done) {
        FabricException error = done.error();
        if (error != null) {
            throw error;
        }
        completed++;
        if (verifier != null && done.isReceive() && done.context() != SIGNAL) {
            verifier.check((int) done.context(), done.length(), done.data());
        }
    }

    private void iterate() {
        if (plan.workload() == Workload.LATENCY) {
            pingPong();
        } else if (plan.workload().isOneSided()) {
            if (leads && plan.workload() == Workload.WRITE) {
                write();
            } else if (leads) {
                fetchAndAdd();
            }
        } else if (leads) {
            sendBurst(plan.workload() == Workload.MATCH);
        } else {
            receiveBurst(plan.workload() == Workload.MATCH);
        }
    }

    private void pingPong() {
        receive(0, TAG);
        if (leads) {
            send(0, TAG);
        }
        drain();
        if (!leads) {
            send(0, TAG);
        }
    }

    private void write() {
        if (verifier != null) {
            verifier.fill(0);
        }
        while (!out.write(endpoint, size, peer, key)) {
            poll();
        }
        awaitPosted();
        if (verifier != null) {
            while (!endpoint.read(in.memory(), 0, size, peer, 0, key, 0)) {
                poll();
            }
            awaitPosted();
            verifier.checkReadBack();
        }
    }

    private void fetchAndAdd() {
        while (!endpoint.fetchAtomic(
                AtomicOperation.SUM,
                AtomicType.UINT64,
                1,
                out.memory(),
                0,
                in.memory(),
                0,
                peer,
                0,
                key,
                Flags.NONE,
                0)) {
            poll();
        }
        awaitPosted();
        if (verifier != null) {
            verifier.checkFetched();
        }
    }

    private void awaitPosted() {
        posted++;
        drain();
    }

    private void sendBurst(boolean reversed) {
        awaitSignal(READY_TAG);
        for (int i = 0; i < window; i++) {
            send(i, reversed ? window - 1 - i : TAG);
        }
        drain();
    }

    private void receiveBurst(boolean reversed) {
        for (int i = 0; i < window; i++) {
            receive(i, reversed ? i : TAG);
        }
        send(0, 1, READY_TAG, 0, Flags.TAGGED | Flags.INJECT);
        drain();
    }

    /** Afterwards neither side needs the other to poll, since these sends complete only once they have left. */
    private void meet() {
        drain();
        if (!leads) {
            awaitSignal(MEET_TAG);
        }
        send(0, 1, MEET_TAG, 0, Flags.TAGGED);
        drain();
        if (leads) {
            awaitSignal(MEET_TAG);
        }
    }

    private void awaitSignal(long tag) {
        receive(signalAt, 1, tag, SIGNAL);
        drain();
    }

    private void send(int place, long tag) {
        int flags = size <= injectSize ? Flags.TAGGED | Flags.INJECT : Flags.TAGGED;
        long number = verifier == null ? 0 : verifier.fill(place);
        send(place * stride, size, tag, number, verifier == null ? flags : flags | Flags.DATA);
    }

    private void send(long offset, long length, long tag, long data, int flags) {
        while (!out.send(endpoint, offset, length, peer, tag, data, flags)) {
            poll();
        }
        if ((flags & Flags.INJECT) == 0) {
            posted++;
        }
    }

    private void receive(int place, long tag) {
        receive(place * stride, size, tag, place);
    }

    private void receive(long offset, long length, long tag, int place) {
        while (!in.receive(endpoint, offset, length, tag, place)) {
            poll();
        }
        posted++;
    }

    private void drain() {
        while (completed != posted) {
            poll();
        }
    }

    private void poll() {
        if (queue.poll(this) == 0 && ++polls % POLLS_PER_CHECK == 0) {
            watchdog.check(completed);
        }
    }
}
