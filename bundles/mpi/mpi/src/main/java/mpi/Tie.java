package mpi;

import dev.weft.job.Ports;
import java.util.concurrent.atomic.AtomicInteger;

/** A connection through a port, shared by the communicators that were made from it. */
final class Tie {
    private final Ports.Connection connection;
    private final AtomicInteger users = new AtomicInteger();

    Tie(Ports.Connection connection) {
        this.connection = connection;
    }

    Tie retain() {
        users.incrementAndGet();
        return this;
    }

    /** Processes whose last communicator is only freed stay connected until they finalize. */
    void release(boolean disconnect) {
        if (users.decrementAndGet() == 0 && disconnect) {
            connection.disconnect();
        }
    }
}
