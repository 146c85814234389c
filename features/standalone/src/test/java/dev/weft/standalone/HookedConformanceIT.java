package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.conformance.Conformance;
import dev.weft.conformance.Lab;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the conformance suite under each hook, and under all together. */
@ParameterizedClass
@CsvSource({"shm, noop", "shm, perf", "shm, profile", "shm, trace", "shm, debug", "tcp, noop;perf;profile;trace;debug"})
class HookedConformanceIT extends Conformance {
    private static Instance weft;

    /** Keeps the mistakes that scenarios make on purpose out of the build's output. */
    @AutoClose
    final Warnings warnings = new Warnings();

    private final String provider;
    private final String hooks;

    HookedConformanceIT(String provider, String hooks) {
        this.provider = provider;
        this.hooks = hooks;
    }

    @BeforeParameterizedClassInvocation
    static void start(String provider, String hooks) throws Exception {
        weft = new Instance().set("hook", hooks);
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        weft.close();
    }

    @Override
    protected Lab openLab() {
        return weft.lab(provider);
    }

    @Test
    void hooksAreOn() {
        try (Lab lab = openLab()) {
            lab.node();
            assertThat(weft.weft.monitor().endpoints().getLast().stack().reversed())
                    .extracting(part -> part.name().replace("ofi_hook_", ""))
                    .containsExactly((provider + ";" + hooks).split(";"));
        }
    }

    @AfterEach
    void noHookHasThrown() {
        assertThat(warnings.all()).noneMatch(line -> line.contains("is taken off"));
    }
}
