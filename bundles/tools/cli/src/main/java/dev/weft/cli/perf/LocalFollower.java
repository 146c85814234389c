package dev.weft.cli.perf;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A second JVM like this one, serving on loopback. */
final class LocalFollower implements AutoCloseable {
    static final String OPTION = "--spawned";

    private static final Duration GRACE = Duration.ofSeconds(5);

    private final Process process;

    LocalFollower() throws IOException {
        List<String> command = new ArrayList<>(thisJvm());
        command.addAll(List.of("-cp", System.getProperty("java.class.path")));
        command.addAll(List.of("dev.weft.cli.Main", "perf", "--listen", "0", OPTION));
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    /** The command that starts a JVM with this one's options. */
    static List<String> thisJvm() {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return Stream.concat(Stream.of(java), ManagementFactory.getRuntimeMXBean().getInputArguments().stream())
                .toList();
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
