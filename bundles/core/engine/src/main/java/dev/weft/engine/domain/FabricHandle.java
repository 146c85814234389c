package dev.weft.engine.domain;

import dev.weft.api.Domain;
import dev.weft.api.ErrorCode;
import dev.weft.api.Fabric;
import dev.weft.api.FabricException;
import dev.weft.api.Offer;
import dev.weft.spi.Provider;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The fabric that a program holds, and the only place where its handles refer to the provider. */
public final class FabricHandle implements Fabric {
    private final String providerName;
    private final Consumer<FabricHandle> onClose;
    private final Set<DomainHandle> domains = ConcurrentHashMap.newKeySet();
    private @Nullable Provider provider;
    private String closure = "";

    public FabricHandle(Provider provider, Consumer<FabricHandle> onClose) {
        this.provider = provider;
        this.onClose = onClose;
        providerName = provider.name();
    }

    @Override
    public synchronized Domain openDomain(Offer offer) {
        if (!offer.provider().equals(providerName)) {
            throw new IllegalArgumentException(
                    "the offer is from " + offer.provider() + ", but this fabric is " + providerName);
        }
        DomainHandle domain = new DomainHandle(this, offer);
        domains.add(domain);
        return domain;
    }

    /** Cuts the provider loose: what is outstanding fails, waiting threads wake, and later calls throw. */
    public void revoke() {
        String reason = "the provider " + providerName + " was uninstalled";
        dropProvider(reason);
        domains.forEach(domain -> domain.shutDown(new FabricException(ErrorCode.PROVIDER_GONE, reason)));
    }

    @Override
    public void close() {
        dropProvider("the fabric is closed");
        domains.forEach(DomainHandle::close);
        onClose.accept(this);
    }

    synchronized Provider provider() {
        if (provider == null) {
            throw new IllegalStateException(closure);
        }
        return provider;
    }

    void forget(DomainHandle domain) {
        domains.remove(domain);
    }

    private synchronized void dropProvider(String reason) {
        provider = null;
        closure = reason;
    }
}
