package dev.weft.registry;

import dev.weft.api.Capability;
import dev.weft.api.ErrorCode;
import dev.weft.api.Fabric;
import dev.weft.api.FabricException;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.ProviderInfo;
import dev.weft.engine.domain.FabricHandle;
import dev.weft.spi.Provider;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.framework.Version;

/** A provider that is installed, and the fabrics that are open on it. */
final class Installed {
    /** The only place where the registry names providers. Unknown ones come last. */
    private static final List<String> PREFERRED = List.of("shm", "tcp");

    /** The preferred name first and, within a name, the highest version. */
    static final Comparator<Installed> BEST_FIRST = Comparator.comparingInt(Installed::rank)
            .thenComparing(Installed::name)
            .thenComparing(installed -> installed.version, Comparator.reverseOrder());

    private final Provider provider;
    private final Version version;
    private final Set<FabricHandle> fabrics = ConcurrentHashMap.newKeySet();

    Installed(Provider provider, Version version) {
        this.provider = provider;
        this.version = version;
    }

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

    Fabric openFabric() {
        FabricHandle fabric = new FabricHandle(provider, fabrics::remove);
        fabrics.add(fabric);
        return fabric;
    }

    void revokeFabrics() {
        fabrics.forEach(FabricHandle::revoke);
        fabrics.clear();
    }

    private int rank() {
        int rank = PREFERRED.indexOf(name());
        return rank < 0 ? PREFERRED.size() : rank;
    }
}
