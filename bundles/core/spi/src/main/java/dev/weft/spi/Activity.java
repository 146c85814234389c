package dev.weft.spi;

import org.osgi.annotation.versioning.ConsumerType;

/** Work that a {@link Scheduler} drives. It has no opinion on threads or on how to wait. */
@ConsumerType
public interface Activity {
    /** Does what can be done now, and returns 0 if that was nothing. */
    int progress();

    /**
     * Sees to it that new work makes a watched channel ready, from now until the next {@link #progress}.
     *
     * @return false if there is work already
     */
    boolean prepareToSleep();

    /** Called about every {@link Scheduler#TICK} while the domain makes progress. */
    void tick();

    /** Answers {@link Scheduler#requestFlush}. It may run on any thread, so it must not touch a program's buffer. */
    default void flush() {}

    /** Whether it is to get {@link #upkeep}. The answer must not change. */
    default boolean needsUpkeep() {
        return false;
    }

    /**
     * Called about every {@link Scheduler#TICK} while a program under manual progress does not poll, for what a kernel does
     * for TCP: acknowledging and sending again. It runs on another thread, so it must not touch a program's segments.
     */
    default void upkeep() {}
}
