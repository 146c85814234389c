package dev.weft.job.launch;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;

/** Watches another rank on this host, for launchers that let a job run on when a rank is killed, as Slurm does by default. */
final class Vigil {
    private static final Duration INTERVAL = Duration.ofMillis(200);

    private volatile boolean over;

    /** The start time tells the process from one that has its number in another container. */
    static String identify(ProcessHandle process) {
        return process.pid() + " "
                + process.info().startInstant().map(Instant::toString).orElse("?");
    }

    /** The next rank on this one's host, going round, which is itself if it is alone there. */
    static int neighbour(int[] nodes, int rank) {
        int next = (rank + 1) % nodes.length;
        while (nodes[next] != nodes[rank]) {
            next = (next + 1) % nodes.length;
        }
        return next;
    }

    void keep(String identity, Runnable whenDead) {
        ProcessHandle.of(Long.parseLong(identity.substring(0, identity.indexOf(' '))))
                .filter(process -> identify(process).equals(identity))
                .ifPresent(process ->
                        Thread.ofPlatform().name("weft-pmi-vigil").daemon().start(() -> watch(process, whenDead)));
    }

    void end() {
        over = true;
    }

    private void watch(ProcessHandle process, Runnable whenDead) {
        while (!over && process.isAlive()) {
            LockSupport.parkNanos(INTERVAL.toNanos());
        }
        if (!over) {
            whenDead.run();
        }
    }
}
