package dev.weft.standalone;

import dev.weft.conformance.Conformance;
import dev.weft.conformance.Lab;
import dev.weft.fixture.MemoryConnections;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

/** Runs the conformance suite on {@code ofi_rxm}, over tcp and over a core that it has never heard of. */
class RxmConformanceIT {
    @TempDir
    static Path folder;

    private static Instance instance;

    /** Keeps the warning of each access that a scenario has denied out of the build's output. */
    @AutoClose
    final Warnings warnings = new Warnings();

    @BeforeAll
    static void installCore() throws IOException {
        instance = new Instance("tcp", "shm", "udp");
        instance.weft.install(List.of(
                Jars.plugin(folder.resolve("memory.jar"), MemoryConnections.class, "memory", "1.0.0", "seed=7")));
    }

    @AfterAll
    static void stop() {
        instance.close();
    }

    @Nested
    class OverTcp extends Conformance {
        @Override
        protected Lab openLab() {
            return Platform.lab("tcp;ofi_rxm");
        }
    }

    @Nested
    class OverMemoryOnOneThread extends Conformance {
        @Override
        protected Lab openLab() {
            return new Lab(instance.registry, () -> Platform.fastest("memory;ofi_rxm"));
        }
    }
}
