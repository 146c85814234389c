package dev.weft.conformance;

import org.junit.jupiter.api.Nested;

/**
 * What every provider of reliable-datagram endpoints must do.
 *
 * {@snippet :
 * class MyProviderTest extends Conformance {
 *     protected Lab openLab() {
 *         return new Lab(registry, () -> Hints.builder().provider("mine"));
 *     }
 * }
 * }
 */
public abstract class Conformance extends OfferConformance {

    @Nested
    final class Messages extends MessageScenarios {
        Messages() {
            super(openLab());
        }
    }

    @Nested
    final class Matching extends MatchingScenarios {
        Matching() {
            super(openLab());
        }
    }

    @Nested
    final class Memory extends MemoryScenarios {
        Memory() {
            super(openLab());
        }
    }

    @Nested
    final class BackPressure extends BackPressureScenarios {
        BackPressure() {
            super(openLab());
        }
    }

    @Nested
    final class Waiting extends WaitingScenarios {
        Waiting() {
            super(openLab());
        }
    }

    @Nested
    final class Endings extends EndingScenarios {
        Endings() {
            super(openLab());
        }
    }
}
