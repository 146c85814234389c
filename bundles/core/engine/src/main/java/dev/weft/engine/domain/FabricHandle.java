package dev.weft.engine.domain;

import dev.weft.api.Domain;
import dev.weft.api.Fabric;
import dev.weft.api.FabricException;
import dev.weft.api.Offer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The fabric that a program holds, and the registry's way to the endpoints in it. */
public final class FabricHandle implements Fabric {
    private final String provider;
    private final Supply supply;
    private final Consumer<FabricHandle> onClose;
    private final Set<DomainHandle> domains = ConcurrentHashMap.newKeySet();
    private @Nullable String closure;

    public FabricHandle(String provider, Supply supply, Consumer<FabricHandle> onClose) {
        this.provider = provider;
        this.supply = supply;
        this.onClose = onClose;
    }

    @Override
    public synchronized Domain openDomain(Offer offer) {
        if (!offer.provider().equalsIgnoreCase(provider)) {
            throw new IllegalArgumentException(
                    "the offer is from " + offer.provider() + ", but this fabric is " + provider);
        }
        if (closure != null) {
            throw new IllegalStateException(closure);
        }
        DomainHandle domain = new DomainHandle(supply, offer, domains::remove);
        domains.add(domain);
        return domain;
    }

    /** The name of the stack. */
    public String provider() {
        return provider;
    }

    /** The open endpoints, with any that was being opened when this was called. */
    public List<DriverSlot> endpoints() {
        return domains.stream().flatMap(domain -> domain.endpoints().stream()).toList();
    }

    /** Ends this fabric for good: what is outstanding fails, waiting threads wake, and later calls throw. */
    public void revoke(FabricException cause) {
        refuseDomains(cause.getMessage());
        domains.forEach(domain -> domain.shutDown(cause));
    }

    @Override
    public void close() {
        refuseDomains("the fabric is closed");
        domains.forEach(DomainHandle::close);
        onClose.accept(this);
    }

    private synchronized void refuseDomains(String reason) {
        closure = reason;
    }
}
