package com.example.unix;

import dev.weft.api.Hints;
import dev.weft.conformance.Conformance;
import dev.weft.conformance.Lab;
import dev.weft.embed.Weft;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** Installs the bundle into a Weft that is running, and holds it to all that its offer promises. */
class UnixProviderIT extends Conformance {
    private static Weft weft;

    @BeforeAll
    static void install() {
        weft = Weft.start();
        weft.install(List.of(Path.of(System.getProperty("bundle"))));
    }

    @AfterAll
    static void stop() {
        weft.close();
    }

    @Override
    protected Lab openLab() {
        return new Lab(weft.registry(), () -> Hints.builder().provider("unix"));
    }
}
