package dev.weft.cli.run;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The processes of a job. */
final class Ranks implements AutoCloseable {
    private static final Duration POLITE_WAIT = Duration.ofSeconds(1);

    private final List<Process> processes = new ArrayList<>();
    private final List<Thread> relays = new ArrayList<>();
    private boolean closed;

    /** Only rank 0 gets the launcher's input. */
    synchronized void start(ProcessBuilder command, int rank, Verdict verdict) throws IOException {
        if (closed) {
            return;
        }
        Process process = command.redirectInput(
                        rank == 0 ? ProcessBuilder.Redirect.INHERIT : ProcessBuilder.Redirect.PIPE)
                .start();
        processes.add(process);
        process.getOutputStream().close();
        relays.add(Thread.ofPlatform().daemon().start(new Relay(process.getInputStream(), System.out)));
        relays.add(Thread.ofPlatform().daemon().start(new Relay(process.getErrorStream(), System.err)));
        var _ = process.onExit().thenRun(() -> verdict.exited(rank, process.exitValue()));
    }

    /** Ends the ranks that are left, with all that they have started, and waits for their output. */
    @Override
    public synchronized void close() {
        closed = true;
        List<ProcessHandle> left = processes.stream()
                .filter(Process::isAlive)
                .flatMap(process -> Stream.concat(Stream.of(process.toHandle()), process.descendants()))
                .toList();
        try {
            left.forEach(ProcessHandle::destroy);
            long deadline = System.nanoTime() + POLITE_WAIT.toNanos();
            for (Process process : processes) {
                process.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            }
            left.forEach(ProcessHandle::destroyForcibly);
            for (Process process : processes) {
                process.waitFor();
            }
            for (Thread relay : relays) {
                awaitOutput(relay);
            }
        } catch (InterruptedException _) {
            left.forEach(ProcessHandle::destroyForcibly);
            Thread.currentThread().interrupt();
        }
    }

    /** A process that a rank left behind may keep its pipe open, while a slow reader of ours must get everything. */
    private static void awaitOutput(Thread relay) throws InterruptedException {
        while (!relay.join(POLITE_WAIT)
                && Stream.of(relay.getStackTrace())
                        .anyMatch(frame -> frame.getMethodName().equals("pass"))) {}
    }
}
