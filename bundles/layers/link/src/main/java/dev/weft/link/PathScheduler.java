package dev.weft.link;

import dev.weft.spi.Activity;
import dev.weft.spi.Scheduler;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The domain's scheduler as one path sees it. A path that is not in use is left prepared to sleep, so that it costs the
 * others nothing: a poll of udp alone is a system call. Its channels wake it.
 */
final class PathScheduler implements Scheduler {
    private static final int POLLS_AFTER_WORK = 2000;

    /** The next that is awake. */
    @Nullable
    PathScheduler next;

    private final Scheduler domain;
    private final Runnable onWake;
    private Activity[] activities = {};
    private boolean awake;
    private boolean inUse;
    private boolean alarmSet;
    private int polls;

    /** The channels of others must be left alone. */
    private boolean confined;

    private int served;

    private record Action(PathScheduler path, Runnable onReady) implements Runnable {
        @Override
        public void run() {
            path.polls = POLLS_AFTER_WORK;
            path.served++;
            path.wake();
            onReady.run();
        }
    }

    PathScheduler(Scheduler domain, Runnable onWake) {
        this.domain = domain;
        this.onWake = onWake;
    }

    boolean isAwake() {
        return awake;
    }

    /** Until the next tick. */
    void keepAwake() {
        inUse = true;
        wake();
    }

    int progress() {
        int work = activities.length == 1 ? activities[0].progress() : progressAll();
        if (!inUse) {
            polls = work > 0 ? POLLS_AFTER_WORK : polls - 1;
            if (polls < 0) {
                doze();
            }
        }
        return work;
    }

    /** Makes progress on this path and nowhere else in the domain. */
    int progressAlone() {
        confined = true;
        served = 0;
        try {
            wake();
            pollChannels();
            return progressAll() + served;
        } finally {
            confined = false;
        }
    }

    boolean prepareToSleep() {
        for (Activity activity : activities) {
            if (!activity.prepareToSleep()) {
                return false;
            }
        }
        return true;
    }

    void tick() {
        inUse = false;
        wake();
        forEach(Activity::tick);
    }

    void forEach(Consumer<Activity> action) {
        for (Activity activity : activities) {
            action.accept(activity);
        }
    }

    @Override
    public void attach(Activity activity) {
        activities = Stream.concat(Stream.of(activities), Stream.of(activity)).toArray(Activity[]::new);
        requestProgress();
    }

    @Override
    public void detach(Activity activity) {
        activities =
                Stream.of(activities).filter(Predicate.not(activity::equals)).toArray(Activity[]::new);
    }

    @Override
    public Watch watch(SelectableChannel channel, int interest, Runnable onReady) throws IOException {
        return domain.watch(channel, interest, new Action(this, onReady));
    }

    @Override
    public void pollChannels() {
        if (confined) {
            pollChannels(_ -> true);
        } else {
            domain.pollChannels();
        }
    }

    @Override
    public void pollChannels(Predicate<Runnable> actions) {
        domain.pollChannels(
                each -> each instanceof Action action && equals(action.path) && actions.test(action.onReady));
    }

    @Override
    public void requestProgress() {
        wake();
        domain.requestProgress();
    }

    @Override
    public void wakeAt(long time) {
        alarmSet = true;
        domain.wakeAt(time);
    }

    @Override
    public void requestFlush() {
        wake();
        domain.requestFlush();
    }

    private int progressAll() {
        int work = 0;
        for (Activity activity : activities) {
            work += activity.progress();
        }
        return work;
    }

    /** An alarm rings only for a domain that sleeps, so a path with a timer stays awake. */
    private void doze() {
        alarmSet = false;
        awake = !prepareToSleep() || alarmSet || inUse;
        polls = awake ? POLLS_AFTER_WORK : 0;
    }

    private void wake() {
        if (!awake) {
            awake = true;
            onWake.run();
        }
    }
}
