package dev.weft.cli.perf;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.CompletionQueue;
import dev.weft.api.Domain;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointOptions;
import dev.weft.api.ErrorCode;
import dev.weft.api.Event;
import dev.weft.api.EventQueue;
import dev.weft.api.Fabric;
import dev.weft.api.FabricException;
import dev.weft.api.Offer;
import dev.weft.api.Progress;
import dev.weft.api.RegionOptions;
import dev.weft.api.Registry;
import dev.weft.api.Threading;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;

/** The fabric objects and the memory of one side for one plan. */
final class Session implements AutoCloseable {
    private final Plan plan;
    private final Offer offer;
    private final Fabric fabric;
    private final Domain domain;
    private final AddressVector peers;
    private final CompletionQueue queue;
    private final EventQueue events;
    private final Endpoint endpoint;

    private final Arena arena;

    /** Network endpoints listen where the control connection runs, which the other side is known to reach. */
    @SuppressWarnings("MustBeClosedChecker") // the arena is closed with this session
    Session(Registry registry, Plan plan, Control control) {
        this.plan = plan;
        boolean oneThread = plan.threading() == Threading.DOMAIN && plan.progress() == Progress.MANUAL;
        arena = oneThread ? Arena.ofConfined() : Arena.ofShared();
        offer = registry.offers(plan.hints(control.localHost())).getFirst();
        fabric = registry.openFabric(offer);
        domain = fabric.openDomain(offer);
        peers = domain.openAddressVector();
        queue = domain.openCompletionQueue();
        events = domain.openEventQueue();
        endpoint = domain.openEndpoint(
                EndpointOptions.on(queue).peers(peers).events(events).build());
    }

    /** Swaps addresses and keys with the other side. */
    Player join(Control control, boolean leads) throws IOException, InterruptedException {
        Payloads out = allocate();
        Payloads in = allocate();
        long key = plan.workload().isOneSided()
                ? domain.register(in.memory(), RegionOptions.READ_WRITE).key()
                : 0;
        control.send(Control.Verb.ADDRESS, endpoint.address().text(), key);
        List<String> other = control.expect(Control.Verb.ADDRESS);
        Player.Opponent opponent =
                new Player.Opponent(peers.insert(new Address(other.getFirst())), Long.parseLong(other.getLast()));
        return new Player(plan, leads, this, out, in, opponent, new Watchdog(control, plan, leads));
    }

    private Payloads allocate() {
        try {
            return new Payloads(plan.buffers(), plan.bufferSize(), domain, arena);
        } catch (OutOfMemoryError e) {
            String reason =
                    "cannot allocate a " + Plan.spell(plan.buffers()) + " buffer of " + Sizes.format(plan.bufferSize());
            throw new FabricException(ErrorCode.NO_MEMORY, reason + ": " + e.getMessage(), e);
        }
    }

    /** The providers that {@code ofi_link} has sent on since the last call, in order. */
    List<String> takePaths() {
        List<String> paths = new ArrayList<>();
        while (events.poll() instanceof Event.PathChanged change) {
            String provider = change.path().provider();
            if (provider != null && (paths.isEmpty() || !paths.getLast().equals(provider))) {
                paths.add(provider);
            }
        }
        return paths;
    }

    Offer offer() {
        return offer;
    }

    Endpoint endpoint() {
        return endpoint;
    }

    CompletionQueue queue() {
        return queue;
    }

    @Override
    public void close() {
        fabric.close();
        arena.close();
    }
}
