package dev.weft.job.select;

import static java.util.Objects.requireNonNullElse;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Spelling;
import dev.weft.job.TransportComponent;
import dev.weft.job.TransportComponent.Plan;
import dev.weft.job.TransportComponent.Registered;
import dev.weft.job.TransportComponent.Situation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** Takes the components through their life cycle, by priority, until one runs. */
public final class Components {
    private static final String FILTER = "OMPI_MCA_mtl";

    private Components() {}

    /** The component that runs, and what was opened for it. */
    public record Winner<T>(String name, Registered component, Plan plan, T opened) {}

    private record Entrant(String name, Registered component) {}

    /** The opener throws {@link FabricException} if a plan cannot be carried out. */
    public static <T> Winner<T> choose(
            List<TransportComponent> components, Situation situation, Function<Plan, T> opener) {
        boolean verbose = situation.variables().number("OMPI_MCA_mtl_base_verbose", 0) > 0;
        List<String> reasons = new ArrayList<>();
        for (Entrant entrant : entrants(components, situation)) {
            Registered component = entrant.component();
            Winner<T> winner = null;
            try {
                if (!component.open()) {
                    reasons.add(entrant.name() + " finds no device");
                } else if (!component.query()) {
                    reasons.add(entrant.name() + " declines this job");
                } else {
                    Plan plan = component.init();
                    winner = new Winner<>(entrant.name(), component, plan, opener.apply(plan));
                }
            } catch (FabricException e) {
                if (e.code() == ErrorCode.INVALID) {
                    throw e;
                }
                reasons.add(entrant.name() + " cannot start: " + e.getMessage());
                situation.say().accept(reasons.getLast());
            } finally {
                if (winner == null) {
                    component.close();
                }
            }
            if (winner != null) {
                if (verbose) {
                    reasons.forEach(situation.say());
                    situation.say().accept("chose " + winner.name() + " at priority " + component.priority());
                }
                return winner;
            }
        }
        throw new FabricException(
                ErrorCode.NO_MATCH,
                "no transport component can run this job: "
                        + (reasons.isEmpty() ? FILTER + " leaves none" : String.join("; ", reasons)));
    }

    private static List<Entrant> entrants(List<TransportComponent> components, Situation situation) {
        String filter =
                requireNonNullElse(situation.variables().text(FILTER), "^").toLowerCase(Locale.ROOT);
        boolean excluding = filter.startsWith("^");
        List<String> listed = Stream.of(filter.substring(excluding ? 1 : 0).split(","))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .toList();
        List<String> names = components.stream().map(TransportComponent::name).toList();
        for (String name : listed) {
            if (!excluding && !names.contains(name)) {
                throw new FabricException(
                        ErrorCode.INVALID,
                        FILTER + " names '" + name + "', but the components are " + names
                                + Spelling.suggestion(name, names));
            }
        }
        return components.stream()
                .filter(each -> listed.contains(each.name()) != excluding)
                .map(each -> new Entrant(each.name(), each.register(situation)))
                .sorted(Comparator.comparingInt(
                                (Entrant each) -> each.component().priority())
                        .reversed()
                        .thenComparing(Entrant::name))
                .toList();
    }
}
