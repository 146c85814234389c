package dev.weft.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
    private final Verdict verdict;
    private final String mark;
    private boolean closed;

    /** @param mark a variable with its value that only this job's processes have */
    Ranks(Verdict verdict, String mark) {
        this.verdict = verdict;
        this.mark = mark;
    }

    /** Only rank 0 gets the launcher's input. */
    synchronized void start(ProcessBuilder command, int rank) throws IOException {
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
        if (closed) {
            return;
        }
        closed = true;
        List<ProcessHandle> left = Stream.concat(
                        processes.stream()
                                .filter(Process::isAlive)
                                .flatMap(
                                        process -> Stream.concat(Stream.of(process.toHandle()), process.descendants())),
                        verdict.status() == 0
                                ? Stream.empty()
                                : ProcessHandle.allProcesses().filter(this::isMarked))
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
            long outputDeadline = System.nanoTime() + POLITE_WAIT.toNanos();
            for (Thread relay : relays) {
                awaitOutput(relay, outputDeadline);
            }
        } catch (InterruptedException _) {
            left.forEach(ProcessHandle::destroyForcibly);
            Thread.currentThread().interrupt();
        }
    }

    /** What a dead rank had started has another parent now, but still the job's environment. */
    private boolean isMarked(ProcessHandle process) {
        try {
            return List.of(new String(Files.readAllBytes(Path.of("/proc/" + process.pid() + "/environ")), UTF_8)
                            .split("\0", -1))
                    .contains(mark);
        } catch (IOException _) {
            return false;
        }
    }

    /** A process that a rank left behind may keep its pipe open, while a slow reader of ours must get everything. */
    private static void awaitOutput(Thread relay, long deadline) throws InterruptedException {
        Duration patience = Duration.ofNanos(deadline - System.nanoTime());
        while (!relay.join(patience)
                && Stream.of(relay.getStackTrace())
                        .anyMatch(frame -> frame.getMethodName().equals("pass"))) {
            patience = POLITE_WAIT;
        }
    }
}
