package dev.weft.engine.domain;

import dev.weft.api.Progress;
import dev.weft.spi.Activity;
import dev.weft.spi.Scheduler;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.channels.SelectableChannel;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Makes a domain's progress, inside the gate. What happens outside reaches it as bits of one word, so a poll with no
 * news pays one load for them.
 */
final class DomainScheduler implements Scheduler {
    /** The watcher found a channel ready. */
    static final int READY = 1;

    static final int TICK_DUE = 1 << 1;

    /** Every activity is prepared to sleep, and nothing has happened in the gate since. */
    static final int ARMED = 1 << 2;

    static final int FLUSH_WANTED = 1 << 3;

    /** The time has come at which an activity asked to be woken. */
    static final int ALARM = 1 << 4;

    /** How long a thread keeps polling after the last work before it sleeps. */
    static final long SPIN_NANOS = 50_000;

    private static final int RARE_POLLS = 128;

    private static final VarHandle SIGNALS = Fields.handle(MethodHandles.lookup(), "signals", int.class);

    private final WatchedChannels channels = new WatchedChannels();
    private final Sleepers sleepers = new Sleepers();
    private final Watcher watcher;
    private Activity[] activities = {};
    private volatile int signals;
    private int channelWork;
    private volatile boolean upkeepNeeded;

    /** Whether the present sleep ends at {@link #alarm}. */
    private volatile boolean alarmSet;

    private volatile long alarm;

    // Counters that only ever tell the watcher "changed" or "unchanged", so a stale read is harmless.
    int polls;
    int selections;
    int flushRequests;
    int busyRounds;

    DomainScheduler(Gate gate, Progress progress) {
        watcher = new Watcher(this, gate, channels, sleepers, progress == Progress.AUTOMATIC);
    }

    void start(String name) {
        watcher.start(name);
    }

    /** Called outside the gate. */
    void stop() {
        watcher.stop();
        channels.close();
    }

    Sleepers sleepers() {
        return sleepers;
    }

    void purgeChannels() {
        channels.purge();
    }

    /** Progress for the program, which tells the watcher to keep out of the way. */
    void poll() {
        polls++;
        progress();
    }

    /** Keeps the watcher out of the way too, and so must make progress now and then. */
    void pollRarely() {
        if (++polls % RARE_POLLS == 0) {
            progress();
        }
    }

    boolean progress() {
        if (signals != 0) {
            attend();
        }
        // The JIT prepares a counted loop for many turns, which costs more than the one turn that is usual here.
        int work = activities.length == 1 ? activities[0].progress() : progressAll();
        if ((work | channelWork) == 0) {
            return false;
        }
        channelWork = 0;
        busyRounds++;
        return true;
    }

    /** Returns whether it is safe to sleep: any new work will then reach the watcher. */
    boolean arm() {
        alarmSet = false;
        for (Activity activity : activities) {
            if (!activity.prepareToSleep()) {
                return false;
            }
        }
        raise(ARMED);
        if (alarmSet) {
            watcher.wake(); // its nap may be longer
        } else {
            watcher.unpark();
        }
        return true;
    }

    /** For the watcher: how long until it must raise {@link #ALARM}. */
    long untilAlarm(long now) {
        return (signals & (ARMED | ALARM)) == ARMED && alarmSet ? Math.max(0, alarm - now) : Long.MAX_VALUE;
    }

    @Override
    public void wakeAt(long time) {
        if (!alarmSet || time - alarm < 0) {
            alarm = time;
            alarmSet = true;
        }
    }

    void flush() {
        clear(FLUSH_WANTED);
        for (Activity activity : activities) {
            activity.flush();
        }
    }

    /** For the watcher: whether the last tick is still unanswered, and an activity cannot wait for the program. */
    boolean needsUpkeep() {
        return upkeepNeeded && (signals & TICK_DUE) != 0;
    }

    void upkeep() {
        if (needsUpkeep()) {
            requestProgress();
            for (Activity activity : activities) {
                activity.upkeep();
            }
        }
    }

    int signals() {
        return signals;
    }

    void raise(int bits) {
        var _ = (int) SIGNALS.getAndBitwiseOr(this, bits);
    }

    @Override
    public void attach(Activity activity) {
        activities = Stream.concat(Stream.of(activities), Stream.of(activity)).toArray(Activity[]::new);
        if (activity.needsUpkeep()) {
            upkeepNeeded = true;
        }
        requestProgress();
    }

    @Override
    public void detach(Activity activity) {
        activities =
                Stream.of(activities).filter(Predicate.not(activity::equals)).toArray(Activity[]::new);
    }

    @Override
    public Watch watch(SelectableChannel channel, int interest, Runnable onReady) throws IOException {
        return channels.watch(channel, interest, onReady);
    }

    @Override
    public void pollChannels() {
        selections++;
        channelWork += channels.serve();
    }

    @Override
    public void pollChannels(Predicate<Runnable> actions) {
        channels.serve(actions);
    }

    @Override
    public void requestProgress() {
        if ((signals & ARMED) != 0) {
            clear(ARMED);
            watcher.disarmed();
        }
    }

    @Override
    public void requestFlush() {
        if ((signals & FLUSH_WANTED) == 0) {
            flushRequests++;
            raise(FLUSH_WANTED);
            requestProgress();
            watcher.flushRequested();
        }
    }

    private int progressAll() {
        int work = 0;
        for (Activity activity : activities) {
            work += activity.progress();
        }
        return work;
    }

    private void clear(int bits) {
        var _ = (int) SIGNALS.getAndBitwiseAnd(this, ~bits);
    }

    private void attend() {
        int news = signals;
        if ((news & READY) != 0) {
            channelWork += channels.serve();
        }
        if ((news & TICK_DUE) != 0) {
            for (Activity activity : activities) {
                activity.tick();
            }
        }
        clear(news);
        if ((news & READY) != 0) {
            watcher.unpark();
        } else if ((news & ARMED) != 0) {
            watcher.disarmed();
        }
    }
}
