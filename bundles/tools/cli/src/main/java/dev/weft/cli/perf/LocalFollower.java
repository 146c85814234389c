package dev.weft.cli.perf;

import dev.weft.cli.Jvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;

/** A second JVM like this one, serving on loopback. */
final class LocalFollower implements AutoCloseable {
    static final String OPTION = "--spawned";

    private static final Duration GRACE = Duration.ofSeconds(5);

    private final Process process;

    LocalFollower() throws IOException {
        process = new ProcessBuilder(Jvm.weft("perf", "--listen", "0", OPTION))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    /** Waits until the follower listens. */
    InetSocketAddress address() throws IOException {
        BufferedReader output = process.inputReader();
        for (String line; (line = output.readLine()) != null; ) {
            if (line.startsWith(Follower.LISTENING)) {
                // Its JVM's options may make it print more, and a full pipe would stop it.
                Thread.ofPlatform().daemon().start(() -> output.lines().forEach(System.err::println));
                return new HostAndPort().convert(line.substring(Follower.LISTENING.length()));
            }
            System.err.println(line);
        }
        throw new IOException("the second JVM exited before it was ready");
    }

    @Override
    public void close() {
        try {
            if (process.waitFor(GRACE)) {
                return;
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        process.destroyForcibly();
    }
}
