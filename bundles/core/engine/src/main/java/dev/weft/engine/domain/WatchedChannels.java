package dev.weft.engine.domain;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.spi.Closing;
import dev.weft.spi.Scheduler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.VarHandle;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * A domain's selector. The watcher thread sleeps in it, but only to learn that something is ready: the channels are
 * served inside the gate, by whoever makes progress.
 */
final class WatchedChannels implements AutoCloseable {

    private final Selector selector;

    /** A selection blocks any other, and a poll must not wait for the watcher's. */
    private final ReentrantLock selecting = new ReentrantLock(true);

    private volatile boolean purging;

    /** Unlike the selector's own wake-up, this cannot be used up by a poll. */
    private volatile boolean woken;

    WatchedChannels() {
        try {
            selector = Selector.open();
        } catch (IOException e) {
            throw new FabricException(ErrorCode.IO, "cannot open a selector: " + e.getMessage(), e);
        }
    }

    Scheduler.Watch watch(SelectableChannel channel, int interest, Runnable onReady) throws IOException {
        SelectionKey key = channel.configureBlocking(false).register(selector, interest, onReady);
        interruptWait();
        return new Scheduler.Watch() {
            @Override
            public void interest(int operations) {
                if (key.isValid() && key.interestOps() != operations) {
                    key.interestOps(operations);
                    interruptWait();
                }
            }

            @Override
            public void cancel() {
                key.attach(null);
                key.cancel();
                selector.wakeup(); // the descriptor stays open until a selection has seen this
            }
        };
    }

    /** Serves what is ready, unless the watcher is selecting and so will report it. */
    int serve() {
        return select(WatchedChannels::serveKey);
    }

    void serve(Predicate<Runnable> actions) {
        select(key -> {
            if (actions.test((Runnable) key.attachment())) {
                serveKey(key);
            }
        });
    }

    private int select(Consumer<SelectionKey> action) {
        if (!selecting.tryLock()) {
            return 0;
        }
        try {
            return selector.isOpen() ? selector.selectNow(action) : 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            selecting.unlock();
        }
    }

    /** Lets go of the channels that are no longer watched, so that closing them takes effect now. */
    void purge() {
        purging = true;
        interruptWait();
        selecting.lock();
        try {
            selector.selectNow(_ -> {});
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            purging = false;
            selecting.unlock();
        }
    }

    /** Waits until a channel is ready, for at most this long, and returns whether one is. */
    boolean await(long nanos) {
        selecting.lock();
        try {
            long millis = woken || purging ? 0 : Math.ceilDiv(nanos, 1_000_000);
            int ready = millis == 0 ? selector.selectNow(_ -> {}) : selector.select(_ -> {}, millis);
            return ready > 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            selecting.unlock();
        }
    }

    /** Ends the wait that is under way, and every other until {@link #acknowledgeWake}. */
    void wake() {
        woken = true;
        interruptWait();
    }

    /** Called before the watcher looks at what it may have been woken for. */
    void acknowledgeWake() {
        woken = false;
    }

    private static void serveKey(SelectionKey key) {
        if (key.isValid()) {
            ((Runnable) key.attachment()).run();
        }
    }

    /** Ends a wait that is under way. One that starts later sees what was changed before this call. */
    private void interruptWait() {
        VarHandle.fullFence();
        if (selecting.isLocked() && !selecting.isHeldByCurrentThread()) {
            selector.wakeup();
        }
    }

    @Override
    public void close() {
        selecting.lock();
        try {
            Closing.quietly(selector);
        } finally {
            selecting.unlock();
        }
    }
}
