package dev.weft.cli.pingpong;

import dev.weft.api.Completion;
import dev.weft.api.CompletionHandler;
import dev.weft.api.CompletionQueue;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Waits for completions, and gives up when the other side has gone or nothing comes. */
final class Outcomes implements CompletionHandler {
    /** Polls that find nothing before the waiting turns from spinning to sleeping: a few milliseconds' worth. */
    private static final int SPINS = 20_000;

    private static final Duration NAP = Duration.ofMillis(100);

    /** Allows for 50 MB/s. */
    private static final long NANOS_PER_BYTE = 20;

    private final CompletionQueue queue;
    private final Control control;
    private final Duration patience;
    private boolean sent;
    private long arrivedLength = -1;
    private @Nullable FabricException failure;
    private int idlePolls;
    private long idleSince;

    Outcomes(CompletionQueue queue, Control control, int longest) {
        this.queue = queue;
        this.control = control;
        patience = Control.PATIENCE.plusNanos(longest * NANOS_PER_BYTE);
    }

    @Override
    public void onCompletion(Completion done) {
        FabricException error = done.error();
        if (error != null && error.code() != ErrorCode.TRUNCATED) {
            failure = failure == null ? error : failure;
        } else if (done.isReceive()) {
            arrivedLength = done.messageLength();
        } else {
            sent = true;
        }
    }

    void awaitSend() throws IOException, InterruptedException {
        while (!sent) {
            pause();
        }
        sent = false;
    }

    void awaitReceive(int size) throws IOException, InterruptedException {
        while (arrivedLength < 0) {
            pause();
        }
        if (arrivedLength != size) {
            throw new IOException(
                    "a message has " + arrivedLength + " bytes and not " + size + "; " + Game.SAME_OPTIONS);
        }
        arrivedLength = -1;
    }

    void poll() {
        queue.poll(this);
    }

    /** One step of waiting. */
    void pause() throws IOException, InterruptedException {
        if (failure != null) {
            throw failure;
        }
        if (queue.poll(this) > 0) {
            idlePolls = 0;
        } else if (++idlePolls >= SPINS) {
            nap();
        }
    }

    private void nap() throws IOException, InterruptedException {
        if (idlePolls == SPINS) {
            idleSince = System.nanoTime();
        }
        if (queue.await(this, NAP) > 0) {
            idlePolls = 0;
            return;
        }
        long idle = System.nanoTime() - idleSince;
        if (idle > Control.GRACE.toNanos() && control.isClosed()) {
            throw new IOException(Control.GONE);
        }
        if (idle > patience.toNanos()) {
            throw new IOException("nothing has arrived for " + patience.toSeconds() + " s; was a datagram lost, and "
                    + Game.SAME_OPTIONS);
        }
    }
}
