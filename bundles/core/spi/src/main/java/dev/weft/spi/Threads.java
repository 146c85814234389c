package dev.weft.spi;

import java.util.concurrent.ThreadFactory;

/** Makes background threads that keep nothing of the thread that asked for them, so that no bundle is held alive. */
public final class Threads {
    private Threads() {}

    /** Waits for a thread that is about to end. An interrupt does not cut that short, and is kept. */
    public static void awaitEnd(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException _) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    public static ThreadFactory named(String name) {
        return work -> {
            Thread thread = Thread.ofPlatform()
                    .name(name)
                    .daemon()
                    .inheritInheritableThreadLocals(false)
                    .unstarted(work);
            thread.setContextClassLoader(null);
            return thread;
        };
    }
}
