package dev.weft.rxd;

import dev.weft.spi.Activity;
import dev.weft.spi.Scheduler;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** The domain's scheduler as the core sees it. It notes the core's activities, so that they can be run without the rest. */
final class CoreScheduler implements Scheduler {
    private final Scheduler domain;
    private final List<Activity> activities = new CopyOnWriteArrayList<>();

    CoreScheduler(Scheduler domain) {
        this.domain = domain;
    }

    /** Safe on any thread, since all the core's buffers are the layer's. */
    int progress() {
        int work = 0;
        for (Activity activity : activities) {
            work += activity.progress();
        }
        return work;
    }

    @Override
    public void attach(Activity activity) {
        activities.add(activity);
        domain.attach(activity);
    }

    @Override
    public void detach(Activity activity) {
        activities.remove(activity);
        domain.detach(activity);
    }

    @Override
    public Watch watch(SelectableChannel channel, int interest, Runnable onReady) throws IOException {
        return domain.watch(channel, interest, onReady);
    }

    @Override
    public void pollChannels() {
        domain.pollChannels();
    }

    @Override
    public void pollChannels(Predicate<Runnable> actions) {
        domain.pollChannels(actions);
    }

    @Override
    public void requestProgress() {
        domain.requestProgress();
    }

    @Override
    public void wakeAt(long time) {
        domain.wakeAt(time);
    }

    @Override
    public void requestFlush() {
        domain.requestFlush();
    }
}
