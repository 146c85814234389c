package dev.weft.registry;

import dev.weft.api.ErrorCode;
import dev.weft.api.Fabric;
import dev.weft.api.FabricException;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.ProviderInfo;
import dev.weft.api.Registry;
import dev.weft.engine.domain.FabricHandle;
import dev.weft.spi.Provider;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/** Follows the {@link Provider} services. Of two with one name, only the higher version is visible. */
@Component(immediate = true)
public final class ProviderRegistry implements Registry {
    private final Map<ServiceReference<Provider>, Installed> installed = new HashMap<>();

    /** Each open fabric, and the id of the service that it came from: that keeps no class of a removed provider. */
    private final Map<FabricHandle, Long> fabrics = new ConcurrentHashMap<>();

    @Deactivate
    void closeFabrics() {
        fabrics.keySet().forEach(FabricHandle::close);
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    synchronized void addProvider(Provider provider, ServiceReference<Provider> reference) {
        installed.put(reference, new Installed(provider, reference.getBundle().getVersion(), (Long)
                reference.getProperty(Constants.SERVICE_ID)));
    }

    void removeProvider(ServiceReference<Provider> reference) {
        Installed removed;
        synchronized (this) {
            removed = installed.remove(reference);
        }
        if (removed != null) {
            fabrics.forEach((fabric, service) -> {
                if (service == removed.service()) {
                    fabric.revoke();
                }
            });
        }
    }

    @Override
    public List<ProviderInfo> providers() {
        return visible().stream().map(Installed::info).toList();
    }

    @Override
    public List<Offer> offers(Hints hints) {
        String wanted = hints.provider();
        List<Offer> offers = new ArrayList<>();
        StringJoiner reasons = new StringJoiner("; ").setEmptyValue("none is installed");
        for (Installed candidate : wanted == null ? visible() : List.of(named(wanted))) {
            try {
                offers.addAll(candidate.offers(hints));
            } catch (RuntimeException e) {
                reasons.add(candidate.name() + ": " + (e instanceof FabricException ? e.getMessage() : e));
            }
        }
        if (offers.isEmpty()) {
            throw new FabricException(ErrorCode.NO_MATCH, "no provider meets the hints (" + reasons + ")");
        }
        return List.copyOf(offers);
    }

    @Override
    public synchronized Fabric openFabric(Offer offer) {
        Installed source = named(offer.provider());
        FabricHandle fabric = new FabricHandle(source.provider(), fabrics::remove);
        fabrics.put(fabric, source.service());
        return fabric;
    }

    private Installed named(String name) {
        List<Installed> candidates = visible();
        for (Installed candidate : candidates) {
            if (candidate.name().equalsIgnoreCase(name)) {
                return candidate;
            }
        }
        List<String> names = candidates.stream().map(Installed::name).toList();
        throw new FabricException(ErrorCode.NO_MATCH, "no provider is named '" + name + "'; installed are " + names);
    }

    private synchronized List<Installed> visible() {
        Map<String, Installed> byName = new LinkedHashMap<>();
        installed.values().stream().sorted(Installed.BEST_FIRST).forEach(each -> byName.putIfAbsent(each.name(), each));
        return List.copyOf(byName.values());
    }
}
