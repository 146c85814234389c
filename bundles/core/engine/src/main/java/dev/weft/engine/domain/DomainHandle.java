package dev.weft.engine.domain;

import static java.util.Objects.requireNonNull;

import dev.weft.api.AddressVector;
import dev.weft.api.CompletionQueue;
import dev.weft.api.Domain;
import dev.weft.api.DomainMemory;
import dev.weft.api.Endpoint;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Offer;
import dev.weft.api.Progress;
import dev.weft.api.Threading;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.Provider;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;

/** The domain that a program holds: the owner of a gate, a scheduler, and the handles that were opened from it. */
final class DomainHandle implements Domain {
    private final FabricHandle fabric;
    private final Offer offer;
    private final Gate gate;
    private final DomainScheduler scheduler;
    private final DomainAllocator allocator;

    private final Set<EndpointHandle> endpoints = new CopyOnWriteArraySet<>();

    /** The open address vectors and completion queues. */
    private final Set<Object> resources = new HashSet<>();

    /** Why nothing new can be opened, once that is so. */
    private volatile @Nullable String closure;

    DomainHandle(FabricHandle fabric, Offer offer) {
        this.fabric = fabric;
        this.offer = offer;
        gate = new Gate(isSingleThreaded(offer) && Membarrier.AVAILABLE);
        allocator = new DomainAllocator(gate, fabric.provider().sharesDomainMemory());
        scheduler = new DomainScheduler(gate, offer.progress());
        scheduler.start("weft-" + offer.provider() + "-" + offer.domain());
    }

    static boolean isSingleThreaded(Offer offer) {
        return offer.threading() == Threading.DOMAIN && offer.progress() == Progress.MANUAL;
    }

    @Override
    public Offer offer() {
        return offer;
    }

    @Override
    public AddressVector openAddressVector() {
        return adopt(new AddressVectorHandle(this));
    }

    @Override
    public CompletionQueue openCompletionQueue() {
        return adopt(new CompletionQueueHandle(this));
    }

    @Override
    public Endpoint openEndpoint(AddressVector peers, CompletionQueue sends, CompletionQueue receives) {
        return gate.call(() -> {
            checkUsable();
            checkOwns(peers, "address vector");
            checkOwns(sends, "completion queue");
            checkOwns(receives, "completion queue");
            AddressVectorHandle vector = (AddressVectorHandle) peers;
            CompletionQueueHandle sent = (CompletionQueueHandle) sends;
            CompletionQueueHandle received = (CompletionQueueHandle) receives;
            EndpointDriver driver =
                    provider().openEndpoint(new EndpointContext(offer, vector, sent, received, scheduler, allocator));
            EndpointHandle endpoint = new EndpointHandle(this, driver, vector, sent, received);
            endpoints.add(endpoint);
            return endpoint;
        });
    }

    @Override
    public DomainMemory allocate(long size) {
        checkUsable();
        return allocator.allocate(size);
    }

    @Override
    public void close() {
        shutDown(new FabricException(ErrorCode.CANCELLED, "the domain is closed"));
        gate.visit(() -> {
            for (Object resource : resources) {
                if (resource instanceof CompletionQueueHandle queue) {
                    queue.markClosed();
                }
            }
            resources.clear();
        });
        allocator.close();
        fabric.forget(this);
    }

    /** Ends the endpoints and refuses new ones. The queues stay readable and the memory stays mapped. */
    void shutDown(FabricException cause) {
        long start = System.nanoTime();
        endpoints.forEach(endpoint -> endpoint.linger(start));
        gate.visit(() -> {
            closure = cause.getMessage();
            endpoints.forEach(endpoint -> endpoint.cutLoose(cause));
            scheduler.sleepers().wake();
        });
        scheduler.stop();
    }

    Gate gate() {
        return gate;
    }

    DomainScheduler scheduler() {
        return scheduler;
    }

    Provider provider() {
        checkUsable();
        return fabric.provider();
    }

    void checkUsable() {
        String reason = closure;
        if (reason != null) {
            throw new IllegalStateException(reason);
        }
    }

    void checkOwns(Object resource, String kind) {
        if (!resources.contains(requireNonNull(resource, kind))) {
            throw new IllegalStateException("the " + kind + " is closed, or belongs to another domain");
        }
    }

    void release(Object resource, String kind) {
        if (endpoints.stream().anyMatch(endpoint -> endpoint.uses(resource))) {
            throw new IllegalStateException("the " + kind + " is in use; close its endpoints first");
        }
        resources.remove(resource);
    }

    void forget(EndpointHandle endpoint) {
        endpoints.remove(endpoint);
    }

    private <T> T adopt(T resource) {
        return gate.call(() -> {
            checkUsable();
            resources.add(resource);
            return resource;
        });
    }
}
