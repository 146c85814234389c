package dev.weft.rxm;

import dev.weft.spi.Activity;
import dev.weft.spi.Scheduler;
import java.util.ArrayDeque;

/** What must wait for progress, because it calls a core and arose within a call from one. */
final class Agenda implements Activity {
    private final Scheduler scheduler;
    private final Runnable onTick;
    private final ArrayDeque<Runnable> due = new ArrayDeque<>();

    Agenda(Scheduler scheduler, Runnable onTick) {
        this.scheduler = scheduler;
        this.onTick = onTick;
    }

    void add(Runnable task) {
        due.add(task);
        scheduler.requestProgress();
    }

    /** Takes its turn after the cores that are open now, so that an answer leaves in the poll that brought its cause. */
    void goLast() {
        scheduler.detach(this);
        scheduler.attach(this);
    }

    void close() {
        scheduler.detach(this);
        due.clear();
    }

    @Override
    public int progress() {
        int count = due.size();
        for (int left = count; left > 0; left--) {
            due.removeFirst().run();
        }
        return count;
    }

    @Override
    public boolean prepareToSleep() {
        return due.isEmpty();
    }

    @Override
    public void tick() {
        onTick.run();
    }
}
