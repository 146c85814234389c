package dev.weft.engine.domain;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.Capability;
import dev.weft.api.CompletionQueue;
import dev.weft.api.ConnectionRequest;
import dev.weft.api.Counter;
import dev.weft.api.Domain;
import dev.weft.api.DomainMemory;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointOptions;
import dev.weft.api.ErrorCode;
import dev.weft.api.EventQueue;
import dev.weft.api.FabricException;
import dev.weft.api.MemoryRegion;
import dev.weft.api.Offer;
import dev.weft.api.PassiveEndpoint;
import dev.weft.api.Progress;
import dev.weft.api.RegionOptions;
import dev.weft.api.ScalableEndpoint;
import dev.weft.api.SharedReceiveContext;
import dev.weft.api.SharedTransmitContext;
import dev.weft.api.Threading;
import dev.weft.engine.files.SharedDirectory;
import dev.weft.engine.files.SharedList;
import dev.weft.spi.EndpointSource;
import dev.weft.spi.Multipath;
import dev.weft.spi.SharedBlocks;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The domain that a program holds: the owner of a gate, a scheduler, and the handles that were opened from it. */
final class DomainHandle implements Domain {
    private static final AtomicLong NUMBERS = new AtomicLong();

    final long number = NUMBERS.incrementAndGet();

    private final Supply supply;
    private final Consumer<DomainHandle> onClose;
    private final Offer offer;
    private final Gate gate;
    private final DomainScheduler scheduler;
    private final @Nullable Path sharedDirectory;
    private final DomainAllocator allocator;
    private final RegionTable regions = new RegionTable();
    private final EndpointOpener opener;
    private final Set<DriverSlot> endpoints = ConcurrentHashMap.newKeySet();

    /** The open address vectors, queues, counters and shared contexts. */
    private final Set<Object> resources = Collections.newSetFromMap(new IdentityHashMap<>());

    /** Why nothing new can be opened, once that is so. */
    private volatile @Nullable String closure;

    DomainHandle(Supply supply, Offer offer, Consumer<DomainHandle> onClose) {
        this.supply = supply;
        this.onClose = onClose;
        this.offer = offer;
        gate = new Gate(isSingleThreaded(offer) && Membarrier.AVAILABLE);
        sharedDirectory = Stream.concat(
                        Stream.of(supply.bind(offer).source()),
                        supply.paths(offer).stream().map(Multipath.Path::source))
                .flatMap(source -> Stream.ofNullable(source.sharedDirectory(supply.settings())))
                .findFirst()
                .orElse(null);
        allocator = new DomainAllocator(gate, sharedDirectory, regions);
        opener = new EndpointOpener(this);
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
        return adopt(new AddressVectorHandle(this, null));
    }

    @Override
    public AddressVector createSharedAddressVector(String name) {
        return share(directory -> SharedList.create(directory, name));
    }

    @Override
    public AddressVector openSharedAddressVector(String name) {
        return share(directory -> SharedList.open(directory, name));
    }

    @Override
    public CompletionQueue openCompletionQueue() {
        return adopt(new CompletionQueueHandle(this));
    }

    @Override
    public Counter openCounter() {
        return adopt(new CounterHandle(this));
    }

    @Override
    public EventQueue openEventQueue() {
        return adopt(new EventQueueHandle(this));
    }

    @Override
    public Endpoint openEndpoint(EndpointOptions options) {
        return opener.open(options);
    }

    @Override
    public ScalableEndpoint openScalableEndpoint(List<EndpointOptions> contexts) {
        return opener.openScalable(contexts);
    }

    @Override
    public SharedTransmitContext openSharedTransmitContext() {
        return opener.openSharedTransmit();
    }

    @Override
    public SharedReceiveContext openSharedReceiveContext(EndpointOptions options) {
        return opener.openSharedReceive(options);
    }

    @Override
    public PassiveEndpoint listen(EventQueue events) {
        return opener.listen(events);
    }

    @Override
    public Endpoint connect(Address peer, byte[] data, EndpointOptions options) {
        return opener.connect(peer, data, options);
    }

    @Override
    public Endpoint accept(ConnectionRequest request, byte[] data, EndpointOptions options) {
        return opener.accept(request, data, options);
    }

    @Override
    public MemoryRegion register(MemorySegment memory, RegionOptions options) {
        return RegionHandle.open(this, memory, options);
    }

    @Override
    public DomainMemory allocate(long size) {
        checkUsable();
        return allocator.allocate(size);
    }

    @Override
    public ByteBuffer allocateBuffer(int size) {
        return allocator.allocateBuffer(size);
    }

    @Override
    public void close() {
        shutDown(new FabricException(ErrorCode.CANCELLED, "the domain is closed"));
        gate.visit(() -> {
            resources(Waitable.class).forEach(each -> each.markClosed());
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
            regions.closeAll();
            resources(AddressVectorHandle.class).forEach(AddressVectorHandle::stopSharing);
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

    Supply supply() {
        return supply;
    }

    SharedBlocks sharedBlocks() {
        return allocator;
    }

    RegionTable regions() {
        return regions;
    }

    List<DriverSlot> endpoints() {
        List<DriverSlot> open = new ArrayList<>();
        gate.visit(() -> open.addAll(endpoints));
        return open;
    }

    Address canonical(Address address) {
        checkUsable();
        return source().canonical(address);
    }

    /** What reads addresses: an open endpoint's provider if possible, which works while no version is installed. */
    EndpointSource source() {
        return endpoints.stream()
                .map(DriverSlot::binding)
                .filter(Objects::nonNull)
                .findAny()
                .orElseGet(() -> supply.bind(offer))
                .source();
    }

    /** The endpoints that use a queue or the like. */
    Stream<DriverSlot> usersOf(Object resource) {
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

    /** Called inside the gate. */
    <T extends DriverSlot> T enlist(T endpoint) {
        endpoint.putOnHooks();
        endpoint.waitables().forEach(each -> each.setAbandoned(null));
        endpoints.add(endpoint);
        return endpoint;
    }

    void forget(DriverSlot endpoint) {
        endpoints.remove(endpoint);
    }

    <T> T adopt(T resource) {
        return gate.call(() -> {
            checkUsable();
            resources.add(resource);
            return resource;
        });
    }

    private AddressVector share(Function<SharedDirectory, SharedList> opening) {
        CallRules.require(offer, Capability.SHARED_ADDRESS_VECTOR);
        SharedList list = opening.apply(new SharedDirectory(requireNonNull(sharedDirectory)));
        try {
            return adopt(new AddressVectorHandle(this, list));
        } catch (RuntimeException e) {
            list.close();
            throw e;
        }
    }

    private <T> Stream<T> resources(Class<T> type) {
        return resources.stream().filter(type::isInstance).map(type::cast);
    }
}
