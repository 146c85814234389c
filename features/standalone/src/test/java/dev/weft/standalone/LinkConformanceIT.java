package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.conformance.Conformance;
import dev.weft.conformance.Lab;
import dev.weft.fixture.WholeProvider;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the conformance suite on {@code ofi_link}: on each kind of path, and while the paths come and go. */
@ParameterizedClass
@ValueSource(strings = {"shm", "tcp", "udp", "whole", "changing"})
class LinkConformanceIT extends Conformance {
    @TempDir
    static Path folder;

    private static Instance weft;
    private static Swapper swapper;

    @AutoClose
    final Warnings warnings = new Warnings();

    LinkConformanceIT(@SuppressWarnings("unused") String path) {}

    @BeforeParameterizedClassInvocation
    static void start(String path) throws Exception {
        weft = new Instance().set("ofi_link.pathWaitMillis", path.equals("changing") ? 1500 : 300);
        if (path.equals("whole")) {
            weft.weft.install(List.of(Jars.plugin(folder.resolve("whole.jar"), WholeProvider.class, "whole", "1.0.0")));
        }
        weft.set("provider", path.equals("changing") ? "shm,tcp,udp" : path);
        swapper = path.equals("changing") ? new Swapper(weft, 1, 100) : null;
    }

    @AfterParameterizedClassInvocation
    static void stop() throws Exception {
        try (Instance _ = weft;
                Swapper _ = swapper) {
            assertThat(swapper == null || swapper.swaps() > 100).isTrue();
        }
    }

    @Override
    protected Lab openLab() {
        return weft.lab("ofi_link");
    }

    @AfterEach
    void noLinkOrPathHasFailed() {
        assertThat(warnings.all()).noneMatch(line -> line.contains("ended the link") || line.contains("the path"));
    }
}
