package dev.weft.standalone;

import dev.weft.conformance.Conformance;
import dev.weft.conformance.Lab;
import org.junit.jupiter.api.extension.ExtendWith;

/** Runs the conformance suite on UCX. */
@ExtendWith(UcxInstalled.class)
class UcxConformanceIT extends Conformance {
    @Override
    protected Lab openLab() {
        return Setup.UCX.lab();
    }
}
