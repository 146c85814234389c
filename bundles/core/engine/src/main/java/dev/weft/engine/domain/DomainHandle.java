package dev.weft.engine.domain;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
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
import dev.weft.spi.Hook;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The domain that a program holds: the owner of a gate, a scheduler, and the handles that were opened from it. */
final class DomainHandle implements Domain {
    private final Supply supply;
    private final Consumer<DomainHandle> onClose;
    private final Offer offer;
    private final Gate gate;
    private final DomainScheduler scheduler;
    private final DomainAllocator allocator;

    private final Set<EndpointHandle> endpoints = new CopyOnWriteArraySet<>();

    /** The open address vectors and completion queues. */
    private final Set<Object> resources = new HashSet<>();

    /** Why nothing new can be opened, once that is so. */
    private volatile @Nullable String closure;

    DomainHandle(Supply supply, Offer offer, Consumer<DomainHandle> onClose) {
        this.supply = supply;
        this.onClose = onClose;
        this.offer = offer;
        gate = new Gate(isSingleThreaded(offer) && Membarrier.AVAILABLE);
        allocator = new DomainAllocator(gate, supply.bind(offer).source().sharedDirectory(supply.settings()));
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
        return adopt(new AddressVectorHandle(this, supply.settings()));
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
            Supply.Binding binding = supply.bind(offer);
            List<Hook> hooks = hooks();
            EndpointDriver driver = binding.source()
                    .openEndpoint(new EndpointContext(
                            offer, supply.settings(), vector, sent, received, scheduler, allocator));
            EndpointHandle endpoint = new EndpointHandle(this, binding, driver, vector, sent, received);
            endpoint.putOn(hooks);
            sent.setAbandoned(null);
            received.setAbandoned(null);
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
        onClose.accept(this);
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
        allocator.stopSharing();
    }

    Gate gate() {
        return gate;
    }

    DomainScheduler scheduler() {
        return scheduler;
    }

    List<Hook> hooks() {
        return supply.hooks();
    }

    List<EndpointHandle> endpoints() {
        List<EndpointHandle> open = new ArrayList<>();
        gate.visit(() -> open.addAll(endpoints));
        return open;
    }

    /** An open endpoint's provider reads addresses too, so that this works while no version of it is installed. */
    Address canonical(Address address) {
        checkUsable();
        Supply.Binding binding = endpoints.stream()
                .map(EndpointHandle::binding)
                .filter(Objects::nonNull)
                .findAny()
                .orElseGet(() -> supply.bind(offer));
        return binding.source().canonical(address);
    }

    /** The endpoints that use an address vector or a completion queue. */
    Stream<EndpointHandle> usersOf(Object resource) {
        return endpoints.stream().filter(endpoint -> endpoint.uses(resource));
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
        if (usersOf(resource).findAny().isPresent()) {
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
