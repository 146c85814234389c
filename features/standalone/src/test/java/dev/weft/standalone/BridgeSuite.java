package dev.weft.standalone;

import dev.weft.api.EndpointType;
import dev.weft.conformance.Conformance;
import dev.weft.conformance.Lab;
import dev.weft.conformance.OfferConformance;
import java.util.stream.Stream;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/**
 * Runs the conformance suite on providers of C libfabric, in a process of its own since that loads one library for good.
 * Each argument is {@code PROVIDER/TYPE}. It prints a line for each failure, and one for each run.
 */
final class BridgeSuite {
    private static String provider;
    private static EndpointType type;

    private BridgeSuite() {}

    public static void main(String[] arguments) {
        for (String argument : arguments) {
            provider = argument.substring(0, argument.indexOf('/'));
            type = EndpointType.valueOf(argument.substring(provider.length() + 1));
            SummaryGeneratingListener listener = new SummaryGeneratingListener();
            LauncherFactory.create()
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .selectors(DiscoverySelectors.selectClass(
                                            type == EndpointType.RELIABLE_DATAGRAM ? Whole.class : ByOffer.class))
                                    .build(),
                            listener);
            TestExecutionSummary summary = listener.getSummary();
            for (TestExecutionSummary.Failure failure : summary.getFailures()) {
                Throwable thrown = failure.getException();
                System.out.printf(
                        "FAILED %s %s: %s at %s%n",
                        argument,
                        failure.getTestIdentifier().getDisplayName(),
                        thrown.toString().replaceAll("\\s+", " "),
                        Stream.of(thrown.getStackTrace())
                                .filter(frame -> frame.getClassName().endsWith("Scenarios"))
                                .map(frame -> frame.getMethodName() + ":" + frame.getLineNumber())
                                .toList());
            }
            System.out.printf(
                    "%s: %d passed, %d withdrawn, %d ms%n",
                    argument,
                    summary.getTestsSucceededCount(),
                    summary.getTestsAbortedCount(),
                    summary.getTimeFinished() - summary.getTimeStarted());
        }
        System.exit(0);
    }

    private static Lab lab() {
        return new Lab(Platform.registry(), () -> Platform.defaults(provider).endpointType(type));
    }

    static class Whole extends Conformance {
        @Override
        protected Lab openLab() {
            return lab();
        }
    }

    static class ByOffer extends OfferConformance {
        @Override
        protected Lab openLab() {
            return lab();
        }
    }
}
