package dev.weft.standalone;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A process that a test started, and that ends with the test. */
final class Child implements AutoCloseable {
    private final Process process;
    private final BufferedReader output;

    Child(ProcessBuilder command) throws IOException {
        process = command.redirectErrorStream(true).start();
        output = process.inputReader();
    }

    /** Starts a {@link PeerMain}. */
    static Child peer(String provider, String role, String... jvmOptions) throws IOException {
        return new Child(java(PeerMain.class, List.of(jvmOptions), provider, role));
    }

    static ProcessBuilder java(Class<?> main, List<String> jvmOptions, Object... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-Dweft.bundles=" + System.getProperty("weft.bundles")));
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        Stream.of(arguments).map(String::valueOf).forEach(command::add);
        return new ProcessBuilder(command);
    }

    ProcessHandle handle() {
        return process.toHandle();
    }

    String readLine() throws IOException {
        return requireNonNull(output.readLine(), "the child has exited");
    }

    Address readAddress() throws IOException {
        return new Address(readLine());
    }

    void writeLine(Object line) throws IOException {
        process.outputWriter().append(line.toString()).append('\n').flush();
    }

    void endInput() throws IOException {
        process.getOutputStream().close();
    }

    /** Ends the child's input, and returns what else it printed and its exit status. */
    Exit finish() throws IOException, InterruptedException {
        endInput();
        return new Exit(output.lines().toList(), process.waitFor());
    }

    /** SIGKILL. */
    void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        kill();
    }

    record Exit(List<String> lines, int status) {}
}
