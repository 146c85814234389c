package dev.weft.registry;

import dev.weft.api.Capability;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.ProviderInfo;
import dev.weft.spi.Provider;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.osgi.framework.Version;

/** A provider that is installed. */
record Installed(Provider provider, Version version, long service) {
    /** The only place where the registry names providers. Unknown ones come last. */
    private static final List<String> PREFERRED = List.of("shm", "tcp");

    /** The preferred name first and, within a name, the highest version. */
    static final Comparator<Installed> BEST_FIRST = Comparator.comparingInt(Installed::rank)
            .thenComparing(Installed::name)
            .thenComparing(Installed::version, Comparator.reverseOrder());

    String name() {
        return provider.name();
    }

    ProviderInfo info() {
        return new ProviderInfo(name(), version.toString());
    }

    /** @throws FabricException with the reason, if no offer meets the hints */
    List<Offer> offers(Hints hints) {
        List<Offer> offers = provider.offers(hints);
        List<Offer> able = offers.stream()
                .filter(offer -> offer.capabilities().containsAll(hints.capabilities()))
                .toList();
        if (able.isEmpty()) {
            Set<Capability> lacking = new TreeSet<>(hints.capabilities());
            offers.stream().findFirst().ifPresent(offer -> lacking.removeAll(offer.capabilities()));
            throw new FabricException(ErrorCode.NO_MATCH, offers.isEmpty() ? "offers nothing" : "lacks " + lacking);
        }
        return able;
    }

    private int rank() {
        int rank = PREFERRED.indexOf(name());
        return rank < 0 ? PREFERRED.size() : rank;
    }
}
