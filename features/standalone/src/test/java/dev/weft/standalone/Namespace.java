package dev.weft.standalone;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A network namespace with only loopback in it or, where the system allows none, the host's network. */
final class Namespace implements AutoCloseable {
    private final Child holder;
    private final boolean isolated;

    Namespace() throws IOException {
        holder = new Child(new ProcessBuilder(
                "sh",
                "-c",
                "exec unshare --map-current-user --keep-caps --net sh -c 'ip link set lo up && echo up && exec cat'"));
        isolated = holder.readLine().equals("up");
    }

    ProcessBuilder enter(ProcessBuilder command) {
        if (isolated) {
            command.command()
                    .addAll(
                            0,
                            List.of(
                                    "nsenter",
                                    "--target=" + holder.handle().pid(),
                                    "--user",
                                    "--net",
                                    "--preserve-credentials"));
        }
        return command;
    }

    static int freePort() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }

    /**
     * Waits until the server listens, without using up the one connection that it takes.
     *
     * @return the kernel's hexadecimal for the address that it listens on
     */
    static String awaitListener(Child server, int port) throws IOException, InterruptedException {
        Path tables = Path.of("/proc/" + server.handle().pid() + "/net");
        Pattern listening = Pattern.compile("(\\p{XDigit}+):%04X 0+:0000 0A".formatted(port));
        while (server.handle().isAlive()) {
            for (Path table : List.of(tables.resolve("tcp"), tables.resolve("tcp6"))) {
                Matcher row = listening.matcher(read(table));
                if (row.find()) {
                    return row.group(1);
                }
            }
            Thread.sleep(10);
        }
        throw new AssertionError("the server has exited: " + server.finish());
    }

    /** A table is missing without IPv6, and once the process has gone. */
    private static String read(Path table) {
        try {
            return Files.readString(table);
        } catch (IOException _) {
            return "";
        }
    }

    @Override
    public void close() {
        holder.close();
    }
}
