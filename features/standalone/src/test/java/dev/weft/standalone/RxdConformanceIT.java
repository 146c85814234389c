package dev.weft.standalone;

import dev.weft.conformance.Conformance;
import dev.weft.conformance.Lab;
import dev.weft.fixture.LossyProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

/** Runs the conformance suite on rxd: over udp, and over a made-up core that loses, repeats and reorders packets. */
class RxdConformanceIT {
    private static Instance instance;

    @BeforeAll
    static void installCore(@TempDir Path folder) throws IOException {
        instance = new Instance();
        instance.weft.install(List.of(Jars.plugin(
                folder.resolve("lossy.jar"),
                LossyProvider.class,
                "lossy",
                "1.0.0",
                "loss=2",
                "duplication=2",
                "reordering=2")));
    }

    @AfterAll
    static void stop() {
        instance.close();
    }

    @Nested
    class OverUdp extends Conformance {
        @Override
        protected Lab openLab() {
            return Platform.lab("udp;ofi_rxd");
        }
    }

    @Nested
    class OverLossyCore extends Conformance {
        @Override
        protected Lab openLab() {
            return instance.lab("lossy;ofi_rxd");
        }
    }
}
