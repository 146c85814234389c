package dev.weft.spi;

import java.util.concurrent.ThreadFactory;

/** Makes background threads that keep nothing of the thread that asked for them, so that no bundle is held alive. */
public final class Threads {
    private Threads() {}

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
