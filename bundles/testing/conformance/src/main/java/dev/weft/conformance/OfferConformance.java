package dev.weft.conformance;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;

/**
 * Reads the offer that a lab's hints get, tests each capability and order that it lists, and checks that the others are
 * refused. This is the whole suite for connected and datagram endpoints; {@link Conformance} adds to it.
 */
@Timeout(120)
public abstract class OfferConformance {
    private static final List<Class<? extends Scenarios>> GROUPS = List.of(
            ConnectionScenarios.class,
            RegionScenarios.class,
            RmaScenarios.class,
            AtomicScenarios.class,
            DenialScenarios.class);

    /** Called once for each test, and to read the offer. Network providers should be hinted to loopback. */
    protected abstract Lab openLab();

    @TestFactory
    Stream<DynamicContainer> offered() {
        Catalogue catalogue = new Catalogue(this::openLab);
        return GROUPS.stream()
                .map(group -> DynamicContainer.dynamicContainer(group.getSimpleName(), catalogue.tests(group)));
    }
}
