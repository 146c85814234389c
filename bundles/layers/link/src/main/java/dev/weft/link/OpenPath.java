package dev.weft.link;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Offer;
import dev.weft.api.PeerPath;
import dev.weft.engine.Diversion;
import dev.weft.engine.Engine;
import dev.weft.engine.Peer;
import dev.weft.engine.Sink;
import dev.weft.engine.Transport;
import dev.weft.spi.Activity;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.Multipath;
import dev.weft.spi.Region;
import dev.weft.spi.Regions;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One endpoint of one provider beneath a link endpoint, and its conduits. */
final class OpenPath implements Diversion {
    /** How many conduits may be there that nobody has proved anything on. The oldest makes way. */
    private static final int MOST_STRANGERS = 1024;

    final Multipath.Path origin;
    final PathScheduler scheduler;

    private final Station station;
    private final Set<Conduit> conduits = new LinkedHashSet<>();
    private final SequencedSet<Conduit> strangers = new LinkedHashSet<>();
    private final EndpointDriver driver;
    private @Nullable Transport transport;
    private @Nullable Sink sink;
    private boolean closing;

    /** @param local where to listen, or null to leave that to the offer */
    OpenPath(Station station, Multipath.Path origin, @Nullable Address local, Runnable onWake) {
        this.station = station;
        this.origin = origin;
        EndpointContext above = station.context;
        scheduler = new PathScheduler(above.scheduler(), onWake);
        Postbox postbox = new Postbox();
        EndpointContext context = new EndpointContext(
                local == null ? origin.offer() : origin.offer().withAddresses(local, null),
                above.settings(),
                postbox,
                postbox,
                postbox,
                scheduler,
                above.sharedBlocks(),
                new ExposedRegions(above.regions()),
                0,
                new EndpointContext.Sharing(null, this));
        EndpointDriver opened = origin.source().openEndpoint(context);
        driver = transport != null
                ? opened
                : new Engine(context, into -> new DriverTransport(opened, origin.source(), postbox, scheduler, into));
    }

    @Override
    public Transport open(Sink own, Function<Sink, Transport> opener) {
        sink = new PathSink(station, this, own);
        transport = opener.apply(sink);
        return transport;
    }

    Offer offer() {
        return origin.offer();
    }

    String name() {
        return new PeerPath(address(), offer().provider(), offer().domain(), "").name();
    }

    Address address() {
        return driver.address();
    }

    Transport transport() {
        return requireNonNull(transport);
    }

    boolean isAnsweredUnpolled() {
        return transport().isAnsweredUnpolled();
    }

    void keepAwake() {
        scheduler.keepAwake();
    }

    Conduit conduitTo(Address remote) {
        return conduitTo(requireNonNull(sink).peer(remote));
    }

    Conduit conduitTo(Peer remote) {
        if (remote.attachment instanceof Conduit known) {
            return known;
        }
        Conduit conduit = new Conduit(station, this, remote);
        remote.attachment = conduit;
        conduits.add(conduit);
        strangers.add(conduit);
        if (closing && !station.isVisited()) {
            conduit.close(gone());
        } else if (strangers.size() > MOST_STRANGERS) {
            strangers
                    .removeFirst()
                    .doom(new FabricException(ErrorCode.TIMED_OUT, "too many are waiting to be admitted"));
        }
        return conduit;
    }

    /** Says that a link has taken a conduit. */
    void claim(Conduit conduit) {
        strangers.remove(conduit);
    }

    void forget(Conduit conduit) {
        if (conduits.remove(conduit)) {
            conduit.remote.attachment = null;
            strangers.remove(conduit);
        }
    }

    void tick() {
        scheduler.tick();
        conduits.forEach(Conduit::tick);
    }

    /** Takes in what has arrived, since a peer that has closed cannot send it again. */
    void drain() {
        closing = true;
        station.links.all().forEach(link -> link.arrivals.leave(this));
        // This thread may not read the buffers that pieces are sent from.
        conduits.stream().filter(conduit -> conduit.pieces > 0).toList().forEach(conduit -> conduit.disconnect(gone()));
        station.visit(scheduler::progressAlone);
    }

    void close() {
        close(gone());
    }

    void close(FabricException cause) {
        closing = true;
        List.copyOf(conduits).forEach(conduit -> conduit.close(cause));
        scheduler.forEach(Activity::flush);
        driver.close(cause);
    }

    private FabricException gone() {
        return new FabricException(ErrorCode.PROVIDER_GONE, "its provider was removed or replaced here");
    }

    /** Peers that are not admitted can reach a path, so it serves none of the program's regions. */
    private record ExposedRegions(Regions all) implements Regions {
        @Override
        public @Nullable Region find(long key) {
            Region region = all.find(key);
            return region != null && region.isExposed() ? region : null;
        }

        @Override
        public Region expose(Object buffer, long offset, long length, int rights) {
            return all.expose(buffer, offset, length, rights);
        }
    }
}
