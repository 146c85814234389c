package dev.weft.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Attributes;
import dev.weft.api.Capability;
import dev.weft.api.ContextAttributes;
import dev.weft.api.MessageOrder;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;

/**
 * Reads the offer that a lab's hints get, tests each capability and order that it lists, and checks that the others are
 * refused. This is the whole suite for connected and datagram endpoints; {@link Conformance} adds to it.
 */
@Timeout(120)
public abstract class OfferConformance {
    private static final List<Class<? extends Scenarios>> GROUPS = List.of(
            CapabilityScenarios.class,
            RefusalScenarios.class,
            ConnectionScenarios.class,
            DatagramScenarios.class,
            AddressVectorScenarios.class,
            ContextScenarios.class,
            CounterScenarios.class,
            LevelScenarios.class,
            FenceScenarios.class,
            BatchScenarios.class,
            BufferListScenarios.class,
            MultiReceiveScenarios.class,
            PeekScenarios.class,
            OrderScenarios.class,
            RegionScenarios.class,
            RmaScenarios.class,
            AtomicScenarios.class,
            DenialScenarios.class,
            ResilienceScenarios.class);

    /** Called once for each test, and to read the offer. Network providers should be hinted to loopback. */
    protected abstract Lab openLab();

    @TestFactory
    Stream<DynamicContainer> offered() {
        Catalogue catalogue = new Catalogue(this::openLab);
        return GROUPS.stream()
                .map(group -> DynamicContainer.dynamicContainer(group.getSimpleName(), catalogue.tests(group)));
    }

    /** {@link OrderScenarios} has one for every {@link MessageOrder}. */
    @Test
    void everyPromiseOfTheOfferHasAScenario() {
        Catalogue catalogue = new Catalogue(this::openLab);
        Attributes offered = catalogue.offer().attributes();
        List<Capability> covered = GROUPS.stream().flatMap(catalogue::covered).toList();
        assertThat(covered).containsAll(offered.capabilities()).containsAll(offered.domainCapabilities());
        for (ContextAttributes half : List.of(offered.transmit(), offered.receive())) {
            assertThat(covered).containsAll(half.capabilities());
            assertThat(half.completionOrder())
                    .as("orders of completion, which have no scenario")
                    .isEmpty();
        }
    }
}
