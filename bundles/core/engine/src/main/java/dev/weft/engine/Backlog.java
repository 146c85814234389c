package dev.weft.engine;

import dev.weft.spi.Activity;
import dev.weft.spi.CompletionSink;
import dev.weft.spi.Scheduler;

/** Resumes a transport whose peer had filled the completion queue, once the program has read from that. */
final class Backlog implements Activity {
    private final Scheduler scheduler;
    private final CompletionSink completions;
    private final Runnable resume;
    private boolean waiting;

    Backlog(Scheduler scheduler, CompletionSink completions, Runnable resume) {
        this.scheduler = scheduler;
        this.completions = completions;
        this.resume = resume;
    }

    void await() {
        if (!waiting) {
            waiting = true;
            scheduler.attach(this);
        }
    }

    void close() {
        waiting = false;
        scheduler.detach(this);
    }

    @Override
    public int progress() {
        if (!waiting || !completions.hasRoom()) {
            return 0;
        }
        close();
        resume.run();
        return 1;
    }

    @Override
    public boolean prepareToSleep() {
        return progress() == 0;
    }

    @Override
    public void tick() {}
}
