package dev.weft.api;

import java.time.Duration;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Where operations end, each exactly once ({@code fid_cq}).
 *
 * {@snippet :
 * queue.await(done -> System.out.println(done.length()), Duration.ofSeconds(1));
 * }
 *
 * <p>One handler runs at a time, so completions are seen in order. A poll that finds another under way, on any thread,
 * makes progress and returns 0. The queue stays readable after its provider is uninstalled.
 */
@ProviderType
public interface CompletionQueue extends AutoCloseable {
    /** With this many completions unread, the queue's endpoints have no room for more operations. */
    int BACKLOG_LIMIT = 65_536;

    /** Makes progress, hands over at most {@code limit} completions and returns how many ({@code fi_cq_read}). */
    int poll(CompletionHandler handler, int limit);

    default int poll(CompletionHandler handler) {
        return poll(handler, Integer.MAX_VALUE);
    }

    /**
     * Hands over what has ended already, and returns how many. Only one call in 128 makes progress, so sends go on
     * gathering, and share their system calls.
     */
    int takeEnded(CompletionHandler handler);

    /**
     * Polls, and sleeps until there is something to hand over ({@code fi_cq_sread}).
     *
     * @return how many completions were handed over; 0 after the timeout or a {@link #signal}
     * @throws IllegalStateException if the queue is closed, or is empty and its provider is gone
     */
    int await(CompletionHandler handler, Duration timeout) throws InterruptedException;

    /** Ends every current wait or, if there is none, the next ({@code fi_cq_signal}). Any thread may call this. */
    void signal();

    /** Throws {@link IllegalStateException} while an endpoint uses this queue. */
    @Override
    void close();
}
