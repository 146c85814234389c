package dev.weft.spi;

import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.time.Duration;
import java.util.function.Predicate;
import org.osgi.annotation.versioning.ProviderType;

/** Runs a domain's activities when the program polls or, under automatic progress, when it does not. */
@ProviderType
public interface Scheduler {
    Duration TICK = Duration.ofMillis(100);

    void attach(Activity activity);

    void detach(Activity activity);

    /**
     * Makes the channel non-blocking, and calls {@code onReady} during progress while it is ready. A background thread
     * does the watching, so this costs polls nothing and is some tens of microseconds late. Watching a channel again
     * replaces its interest and its action.
     */
    Watch watch(SelectableChannel channel, int interest, Runnable onReady) throws IOException;

    /** Serves the watched channels now, at the price of a system call. */
    void pollChannels();

    /** The same for those whose action is among some. */
    void pollChannels(Predicate<Runnable> actions);

    /** Says that a call other than progress has left work to do, so that nobody sleeps through it. */
    void requestProgress();

    /**
     * From within {@link Activity#prepareToSleep}: ends the sleep that follows at this {@link System#nanoTime}, or about a
     * millisecond later.
     */
    void wakeAt(long time);

    /** Asks for {@link Activity#flush} within about a millisecond, unless progress comes first. */
    void requestFlush();

    /** A channel's registration. */
    @ProviderType
    interface Watch {
        /** Sets the {@link SelectionKey} operations to watch for. */
        void interest(int operations);

        /** Stops watching. The channel is still the caller's to close. */
        void cancel();
    }
}
