package dev.weft.standalone;

import dev.weft.conformance.Conformance;
import dev.weft.conformance.Lab;
import dev.weft.fixture.LossyProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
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

    /** Loss adds nothing to these but time. {@link RxdFaultsIT} has sleepers under it. */
    static final class OnlyOverUdp implements ExecutionCondition {
        private static final Set<String> TESTS = Set.of(
                "messageBeyondTwoGibibytesArrivesWhole",
                "manyPeersAreHeardAgainAfterAPause",
                "sleepersAreWokenByEveryMessage",
                "unreadCompletionsStopNewOperations");

        @Override
        public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
            return context.getTestMethod()
                            .filter(test -> TESTS.contains(test.getName()))
                            .isPresent()
                    ? ConditionEvaluationResult.disabled("it runs over udp")
                    : ConditionEvaluationResult.enabled("it runs over both cores");
        }
    }

    @Nested
    @ExtendWith(OnlyOverUdp.class)
    class OverLossyCore extends Conformance {
        @Override
        protected Lab openLab() {
            return instance.lab("lossy;ofi_rxd");
        }
    }
}
