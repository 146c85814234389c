package dev.weft.registry;

import dev.weft.api.FabricException;
import dev.weft.api.Offer;
import dev.weft.api.Subscription;
import dev.weft.spi.Log;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells one listener of changes, on a thread of its own so that no listener can hold up another, or the framework. */
final class OfferWatch implements Subscription {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.CORE);

    /** Nothing announces a new interface or a changed system property. */
    private static final long LOOK_SECONDS = 1;

    private final Supplier<List<Offer>> discovery;
    private final Consumer<OfferWatch> onClose;
    private final Semaphore news = new Semaphore(0);
    private volatile @Nullable Consumer<List<Offer>> listener;

    OfferWatch(Supplier<List<Offer>> discovery, Consumer<List<Offer>> listener, Consumer<OfferWatch> onClose) {
        this.discovery = discovery;
        this.listener = listener;
        this.onClose = onClose;
    }

    void start(List<Offer> first) {
        Thread.ofVirtual().name("weft-offers").start(() -> follow(first));
        lookAgain(); // a change since they were found woke nobody
    }

    void lookAgain() {
        news.release();
    }

    @Override
    public void close() {
        listener = null;
        onClose.accept(this);
        lookAgain();
    }

    private void follow(List<Offer> first) {
        List<Offer> told = first;
        tell(told);
        while (awaitNews()) {
            List<Offer> offers = discover();
            if (!offers.equals(told)) {
                told = offers;
                tell(told);
            }
        }
    }

    /** Returns whether there is still a listener. */
    private boolean awaitNews() {
        try {
            if (news.tryAcquire(LOOK_SECONDS, TimeUnit.SECONDS)) {
                news.drainPermits();
            }
        } catch (InterruptedException _) {
            // Only the listener can have done that, and closing is its way to stop.
        }
        return listener != null;
    }

    private List<Offer> discover() {
        try {
            return discovery.get();
        } catch (FabricException | RejectedExecutionException e) {
            LOG.log(Level.DEBUG, "a listener is offered nothing: {0}", e.getMessage());
            return List.of();
        }
    }

    private void tell(List<Offer> offers) {
        Consumer<List<Offer>> current = listener;
        try {
            if (current != null) {
                current.accept(offers);
            }
        } catch (RuntimeException e) {
            LOG.log(Level.WARNING, "a listener for offers failed", e);
        }
    }
}
