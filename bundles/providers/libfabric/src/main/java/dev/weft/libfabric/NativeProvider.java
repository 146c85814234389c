package dev.weft.libfabric;

import dev.weft.api.Address;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.RegionOptions;
import dev.weft.spi.Caller;
import dev.weft.spi.ConnectionObserver;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.Enrolment;
import dev.weft.spi.Listener;
import dev.weft.spi.Parameter;
import dev.weft.spi.Provider;
import dev.weft.spi.Scheduler;
import dev.weft.spi.Settings;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** One provider of the C library. */
final class NativeProvider implements Provider {
    /** Weft has bundles of these names, and of the layers'. */
    private static final Set<String> IN_JAVA = Set.of("tcp", "udp", "shm", "ucx", "mlx");

    private final LibfabricBridge bridge;
    private final Library library;
    private final String nativeName;
    private final Offers offers;

    /** By the scheduler of each Weft domain, which is what its endpoints have in common. */
    private final Map<Scheduler, NativeDomain> domains = new ConcurrentHashMap<>();

    NativeProvider(LibfabricBridge bridge, Library library, String nativeName) {
        this.bridge = bridge;
        this.library = library;
        this.nativeName = nativeName;
        offers = new Offers(library, nativeName);
    }

    @Override
    public String name() {
        return hasNamesake(nativeName) ? LibfabricBridge.NAME + "-" + nativeName : nativeName;
    }

    @Override
    public List<Parameter<?>> parameters() {
        return Parameters.ALL;
    }

    @Override
    public boolean answersOnlyByName(Settings settings) {
        return hasNamesake(nativeName) || bridge.answersOnlyByName(settings);
    }

    /** The others have reliable datagrams of their own, which a layer's would be ranked in front of. */
    @Override
    public boolean welcomesLayers() {
        return nativeName.equals("verbs");
    }

    @Override
    public List<Offer> offers(Hints hints, Settings settings) {
        return offers.list(hints, settings, false);
    }

    @Override
    public List<Offer> offersToLayers(Hints hints, Settings settings) {
        return offers.list(hints, settings, true);
    }

    @Override
    public Address canonical(Address address) {
        return offers.canonical(address);
    }

    @Override
    public EndpointDriver openEndpoint(EndpointContext context) {
        return inDomain(
                context.offer(), context.scheduler(), domain -> new NativeEndpoint(context, Port.open(domain), null));
    }

    @Override
    public EndpointDriver openScalable(EndpointContext context, int contexts) {
        return inDomain(
                context.offer(),
                context.scheduler(),
                domain -> new NativeEndpoint(context, Scalable.open(domain, contexts), null));
    }

    @Override
    public Address contextAddress(Address first, int index) {
        return Scalable.contextAddress(first, index);
    }

    @Override
    public EndpointDriver openContext(EndpointContext context, Address first, int index) {
        return inDomain(
                context.offer(),
                context.scheduler(),
                domain -> new NativeEndpoint(context, domain.scalableAt(first).take(index), null));
    }

    @Override
    public Listener listen(Offer offer, Settings settings, Scheduler scheduler, Consumer<Caller> onCall) {
        return inDomain(offer, scheduler, domain -> new NativeListener(domain, scheduler, onCall));
    }

    @Override
    public EndpointDriver connect(EndpointContext context, byte[] data, ConnectionObserver observer) {
        return inDomain(
                context.offer(), context.scheduler(), domain -> Connection.dial(domain, context, data, observer));
    }

    @Override
    public Enrolment enrol(Offer offer, Scheduler scheduler, MemorySegment memory, RegionOptions options) {
        return inDomain(offer, scheduler, domain -> new NativeRegion(domain, memory, options));
    }

    /** What is opened there retains the domain for itself. */
    private <T> T inDomain(Offer offer, Scheduler scheduler, Function<NativeDomain, T> opener) {
        NativeDomain domain = domains.get(scheduler);
        if (domain == null || !domain.tryRetain()) {
            domain = new NativeDomain(library, offers.queryFor(offer), closed -> domains.remove(scheduler, closed));
            domains.put(scheduler, domain);
        }
        try {
            return opener.apply(domain);
        } finally {
            domain.release();
        }
    }

    static boolean hasNamesake(String nativeName) {
        return IN_JAVA.contains(nativeName) || nativeName.startsWith("ofi_");
    }
}
