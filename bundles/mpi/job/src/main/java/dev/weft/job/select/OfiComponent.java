package dev.weft.job.select;

import static java.util.Objects.requireNonNullElse;

import dev.weft.job.TransportComponent;
import java.util.Locale;
import org.osgi.service.component.annotations.Component;

/** Runs on {@code ofi_link}, or on the provider that a variable names. */
@Component
public final class OfiComponent implements TransportComponent {
    @Override
    public String name() {
        return "ofi";
    }

    @Override
    public Registered register(Situation situation) {
        String named = requireNonNullElse(situation.variables().text("MPIR_CVAR_OFI_USE_PROVIDER"), Selection.LINK);
        return new Ofi(
                situation,
                situation.variables().number("OMPI_MCA_mtl_ofi_priority", 40),
                named.toLowerCase(Locale.ROOT));
    }

    private record Ofi(Situation situation, int priority, String provider) implements Registered {
        @Override
        public boolean open() {
            return !situation.registry().providers().isEmpty();
        }

        @Override
        public boolean query() {
            return true;
        }

        @Override
        public Plan init() {
            return new Plan(provider, true, MatchBits.MOST_TAG_BITS, false, true);
        }

        @Override
        public void close() {}
    }
}
