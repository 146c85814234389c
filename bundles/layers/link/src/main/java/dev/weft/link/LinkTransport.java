package dev.weft.link;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.FabricException;
import dev.weft.api.PeerPath;
import dev.weft.engine.Peer;
import dev.weft.engine.Route;
import dev.weft.engine.Transport;
import dev.weft.spi.Activity;
import dev.weft.spi.Multipath;
import java.util.List;

/** One link endpoint: a transport to its engine, and the only activity of its paths that the domain knows. */
final class LinkTransport implements Transport, Activity {
    private final Station station;
    private final Paths paths;
    private final Agenda agenda;
    private final Address address;

    LinkTransport(Station station, List<Multipath.Path> offered) {
        this.station = station;
        paths = station.paths;
        agenda = station.agenda;
        paths.openFirst(
                offered,
                requireNonNull(station.context.offer().paths()).source().service() != null);
        address = station.secrets.complete(paths.address());
        station.context.scheduler().attach(this);
    }

    void use(List<Multipath.Path> offered) {
        paths.use(offered);
        for (Link link : station.links.all()) {
            link.steering.pair();
            link.announcePaths();
        }
    }

    List<PeerPath> peers() {
        return station.links.all().stream().map(link -> link.steering.report()).toList();
    }

    @Override
    public Address address() {
        return address;
    }

    @Override
    public Route routeTo(Peer peer) {
        return station.links.to(peer);
    }

    @Override
    public void disconnect(Peer peer, FabricException cause) {
        for (Link link : station.links.unclosedWith(peer)) {
            link.sayGoodbye();
            flush();
            link.arrivals.requests.discard();
            link.close(cause);
        }
        agenda.serve(); // only when its paths have disconnected is the peer out of the program's buffers
    }

    @Override
    public boolean hasUnsent() {
        return station.links.all().stream().anyMatch(Link::hasUnsent);
    }

    @Override
    public void resume() {
        station.links.resume();
    }

    @Override
    public int progress() {
        int work = paths.progress();
        return agenda.isEmpty() ? work : work + agenda.serve();
    }

    @Override
    public boolean prepareToSleep() {
        return paths.prepareToSleep() && agenda.isEmpty();
    }

    @Override
    public void tick() {
        paths.tick();
        station.stages.tick();
        station.links.all().forEach(Link::tick);
    }

    @Override
    public void flush() {
        paths.forEachActivity(Activity::flush);
    }

    @Override
    public boolean needsUpkeep() {
        return true;
    }

    /** A program need not poll after its sends have completed, so a change of path must not wait for it. */
    @Override
    public void upkeep() {
        if (station.links.all().stream().anyMatch(Link::isInBuffers)) {
            paths.forEachActivity(Activity::upkeep);
            return;
        }
        station.visit(() -> {
            tick();
            return 0;
        });
        station.visit(() -> paths.progressAlone() + agenda.serve());
    }

    @Override
    public void close(FabricException cause) {
        station.context.scheduler().detach(this);
        try {
            for (Link link : station.links.allUnclosed()) {
                link.sayGoodbye();
                link.close(cause);
            }
        } finally {
            paths.close(cause);
        }
    }
}
