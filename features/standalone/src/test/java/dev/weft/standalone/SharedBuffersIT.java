package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Where the buffers of {@code Domain.allocateBuffer} lie, and when they go. */
class SharedBuffersIT extends Witnessed {
    SharedBuffersIT() throws InterruptedException {
        super("shm");
    }

    @Test
    void onlyALargeBufferIsAFileAndTheCollectorRemovesIt() throws Exception {
        assertThat(fileOf(victim.domain().allocateBuffer(1000))).isEmpty();
        Path file = fileOf(victim.domain().allocateBuffer(1 << 20)).orElseThrow();
        assertThat(file).hasParentRaw(Path.of("/dev/shm"));

        for (int round = 0; round < 500 && Files.exists(file); round++) {
            System.gc();
            Thread.sleep(20);
        }
        assertThat(file).doesNotExist();
    }

    private static Optional<Path> fileOf(ByteBuffer buffer) throws IOException {
        String start = Long.toHexString(MemorySegment.ofBuffer(buffer).address()) + "-";
        try {
            return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                    .filter(line -> line.startsWith(start) && line.contains("/"))
                    .map(line -> Path.of(line.substring(line.indexOf('/'))))
                    .filter(Files::exists)
                    .findAny();
        } finally {
            Reference.reachabilityFence(buffer);
        }
    }
}
