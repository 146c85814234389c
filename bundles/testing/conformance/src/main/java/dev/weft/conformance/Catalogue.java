package dev.weft.conformance;

import dev.weft.api.Capability;
import dev.weft.api.MessageOrder;
import dev.weft.api.Offer;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.platform.commons.support.ReflectionSupport;

/** Turns the {@link Scenario}s that suit an offer into tests, so that the others are neither run nor skipped. */
final class Catalogue {
    private final Supplier<Lab> labs;
    private final Offer offer;
    private final boolean shares;

    Catalogue(Supplier<Lab> labs) {
        this.labs = labs;
        try (Lab lab = labs.get()) {
            offer = lab.offer();
            shares = lab.canOffer(ContextScenarios::sharing);
        }
    }

    Offer offer() {
        return offer;
    }

    Stream<DynamicTest> tests(Class<? extends Scenarios> group) {
        return suiting(group).flatMap(this::tests);
    }

    Stream<Capability> covered(Class<? extends Scenarios> group) {
        return suiting(group).flatMap(Catalogue::conditions).flatMap(each -> Stream.of(each.needs()));
    }

    private Stream<Method> suiting(Class<? extends Scenarios> group) {
        return Stream.of(group.getDeclaredMethods())
                .filter(method -> method.isAnnotationPresent(Scenario.class))
                .filter(method -> conditions(method).allMatch(this::suits))
                .sorted(Comparator.comparing(Method::getName));
    }

    private static Stream<Scenario> conditions(Method method) {
        return Stream.of(method, method.getDeclaringClass())
                .map(each -> each.getAnnotation(Scenario.class))
                .filter(Objects::nonNull);
    }

    private boolean suits(Scenario scenario) {
        return offer.capabilities().containsAll(List.of(scenario.needs()))
                && Stream.of(scenario.without()).noneMatch(offer::keeps)
                && hasTargetFor(scenario)
                && Collections.disjoint(offer.capabilities(), List.of(scenario.lacks()))
                && !List.of(scenario.except()).contains(offer.endpointType())
                && (shares || !scenario.sharing());
    }

    /** Both sides are of one offer, so an access needs that to serve it, unless the scenario is about that lack. */
    private boolean hasTargetFor(Scenario scenario) {
        return Collections.disjoint(List.of(scenario.needs()), List.of(Capability.RMA, Capability.ATOMIC))
                || offer.capabilities().contains(Capability.REMOTE_WRITE)
                || List.of(scenario.lacks()).contains(Capability.REMOTE_WRITE);
    }

    private Stream<DynamicTest> tests(Method method) {
        if (method.getParameterCount() == 0) {
            return Stream.of(DynamicTest.dynamicTest(method.getName(), () -> run(method)));
        }
        return Stream.of(method.getParameterTypes()[0].getEnumConstants())
                .filter(each -> !(each instanceof MessageOrder order) || isPromised(order))
                .filter(each -> !(each instanceof Backing backing) || backing.suits(offer))
                .map(each -> DynamicTest.dynamicTest(method.getName() + " " + each, () -> run(method, each)));
    }

    private boolean isPromised(MessageOrder order) {
        return offer.attributes().transmit().messageOrder().contains(order)
                || offer.attributes().receive().messageOrder().contains(order);
    }

    private void run(Method method, Object... arguments) {
        try (Lab lab = labs.get()) {
            ReflectionSupport.invokeMethod(
                    method, ReflectionSupport.newInstance(method.getDeclaringClass(), lab), arguments);
        }
    }
}
