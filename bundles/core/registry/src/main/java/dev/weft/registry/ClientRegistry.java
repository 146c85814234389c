package dev.weft.registry;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.weft.api.ErrorCode;
import dev.weft.api.Explanation;
import dev.weft.api.Fabric;
import dev.weft.api.FabricException;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.ParameterInfo;
import dev.weft.api.ProviderInfo;
import dev.weft.api.Registry;
import dev.weft.api.Subscription;
import dev.weft.registry.lifecycle.Fabrics;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The registry as one bundle has it. When that bundle lets go, its fabrics and listeners are closed. */
final class ClientRegistry implements Registry {
    private final Inventory inventory;
    private final Fabrics fabrics;
    private final Set<Fabric> opened = ConcurrentHashMap.newKeySet();
    private final Set<OfferWatch> watches = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    ClientRegistry(Inventory inventory, Fabrics fabrics) {
        this.inventory = inventory;
        this.fabrics = fabrics;
    }

    @Override
    public List<ProviderInfo> installed() {
        return inventory.installed();
    }

    @Override
    public List<ParameterInfo> parameters() {
        return inventory.parameters();
    }

    @Override
    public void checkParameter(String name, String value) {
        inventory.checkParameter(name, value);
    }

    @Override
    public List<Offer> offers(Hints hints) {
        Explanation found = explain(hints);
        if (found.offers().isEmpty()) {
            String reasons = found.refusals().isEmpty()
                    ? "none is installed"
                    : found.refusals().stream().map(Object::toString).collect(joining("; "));
            throw new FabricException(ErrorCode.NO_MATCH, "no provider meets the hints (" + reasons + ")");
        }
        return found.offers();
    }

    @Override
    public Explanation explain(Hints hints) {
        checkOpen();
        return inventory.explain(hints);
    }

    @Override
    public Subscription watch(Hints hints, Consumer<List<Offer>> listener) {
        List<Offer> first = explain(hints).offers();
        synchronized (this) {
            checkOpen();
            OfferWatch watch = new OfferWatch(
                    () -> inventory.explain(hints).offers(), requireNonNull(listener, "listener"), watches::remove);
            watches.add(watch);
            watch.start(first);
            return watch;
        }
    }

    @Override
    public synchronized Fabric openFabric(Offer offer) {
        checkOpen();
        Fabric fabric = fabrics.open(offer, opened::remove);
        opened.add(fabric);
        return fabric;
    }

    void offersMayHaveChanged() {
        watches.forEach(OfferWatch::lookAgain);
    }

    void close() {
        synchronized (this) {
            closed = true;
        }
        watches.forEach(OfferWatch::close);
        opened.forEach(Fabric::close);
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("the registry has stopped, or the bundle that got it has let go of it");
        }
    }
}
