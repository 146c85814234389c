package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Tests in which a made-up peer misbehaves towards {@code victim}, whose traffic with a real peer must go on. */
@Timeout(60)
abstract class Witnessed {
    final Warnings warnings = new Warnings();
    final Lab lab;
    final Node victim;
    private final Node witness;

    Witnessed(String provider) throws InterruptedException {
        lab = Platform.lab(provider);
        victim = lab.node();
        witness = lab.node();
        witnessGetsThrough();
    }

    @AfterEach
    void othersCarryOn() throws InterruptedException {
        try (lab;
                warnings) {
            witnessGetsThrough();
            assertThat(warnings.all()).noneMatch(line -> line.startsWith("SEVERE"));
        }
    }

    private void witnessGetsThrough() throws InterruptedException {
        victim.receive(1, victim.peer(witness), -1, 0, -1);
        witness.send(new byte[1], victim, -1, 0);
        assertThat(victim.await().succeeded().context()).isEqualTo(-1);
    }
}
