package dev.weft.standalone;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Address;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A running {@code fabric_peer.c}, whose opening comment lists the commands. */
final class CPeer implements AutoCloseable {
    static final int MEMORY = 16 << 20;

    // From rdma/fabric.h.
    static final long FI_READ = 1L << 8;
    static final long FI_WRITE = 1L << 9;
    static final long FI_RECV = 1L << 10;
    static final long FI_SEND = 1L << 11;
    static final long FI_REMOTE_WRITE = 1L << 13;
    static final long FI_REMOTE_CQ_DATA = 1L << 17;
    static final long FI_DELIVERY_COMPLETE = 1L << 28;

    /** A {@code fi_cq_tagged_entry}. */
    record Entry(long flags, long length, long tag, long data) {}

    private static Path program;

    private final Child process;
    private final MemorySegment memory;
    private final Address address;
    private final long key;
    private final long base;

    /** Compiles it on first use. */
    static Path program() throws IOException, InterruptedException {
        if (program == null) {
            List<String> headers = CLibrary.output("cc", "-M", "-include", "rdma/fabric.h", "-xc", "/dev/null");
            Platform.require(headers.toString().contains("fi_errno.h"), "a C compiler and libfabric's headers");
            Path built = Files.createDirectories(Path.of("target/c")).resolve("fabric_peer");
            assertThat(CLibrary.output(
                            "cc",
                            "-Wall",
                            "-Wextra",
                            "-Werror",
                            "-o",
                            built.toString(),
                            "src/test/c/fabric_peer.c",
                            "-lfabric"))
                    .isEmpty();
            program = built;
        }
        return program;
    }

    CPeer(ProcessBuilder command, Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            memory = channel.map(FileChannel.MapMode.READ_WRITE, 0, MEMORY, Arena.ofAuto());
        }
        process = new Child(command);
        // Nothing interrupts a read from a pipe, so a test that waits in vain is ended from the other end.
        CompletableFuture.delayedExecutor(20, TimeUnit.SECONDS).execute(process.handle()::destroyForcibly);
        long[] first = numbers(process.readLine(), "");
        Files.delete(file);
        address = new Address("fi_sockaddr_in://127.0.0.1:" + first[0]);
        key = first[1];
        base = first[2];
    }

    MemorySegment memory() {
        return memory;
    }

    Address address() {
        return address;
    }

    long key() {
        return key;
    }

    /** What peers call the first byte of the memory. */
    long base() {
        return base;
    }

    void tell(String verb, long... numbers) throws IOException {
        process.writeLine(verb
                + LongStream.of(numbers)
                        .mapToObj(number -> " " + Long.toUnsignedString(number))
                        .collect(joining()));
    }

    String readLine() throws IOException {
        return process.readLine();
    }

    /** The next completion, which must be a success with these flags. */
    Entry done(long flags) throws IOException {
        long[] fields = numbers(readLine(), "done ");
        assertThat(fields[0] & flags).as("the flags of C's completion").isEqualTo(flags);
        return new Entry(fields[0], fields[1], fields[2], fields[3]);
    }

    @Override
    public void close() {
        process.close();
    }

    private static long[] numbers(String line, String prefix) {
        assertThat(line).as("what C says").matches(prefix + "[\\d ]+");
        return Stream.of(line.substring(prefix.length()).split(" ", -1))
                .mapToLong(Long::parseUnsignedLong)
                .toArray();
    }
}
