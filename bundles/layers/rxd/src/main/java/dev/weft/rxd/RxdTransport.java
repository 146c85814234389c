package dev.weft.rxd;

import dev.weft.api.Address;
import dev.weft.api.FabricException;
import dev.weft.engine.Peer;
import dev.weft.engine.Route;
import dev.weft.engine.Sink;
import dev.weft.engine.Transport;
import dev.weft.spi.Activity;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.EndpointSource;
import dev.weft.spi.Scheduler;
import java.time.Duration;
import java.util.function.Consumer;

/** One rxd endpoint, over one endpoint of its core. */
final class RxdTransport implements Transport, Activity {
    /** Enough to empty a socket's buffer, while a flood cannot keep the program out of its domain. */
    private static final int UPKEEP_ROUNDS = 64;

    private final Scheduler scheduler;
    private final CoreScheduler beneath;
    private final Directory directory = new Directory();
    private final Arrivals arrivals;
    private final EndpointDriver core;
    private final Agenda agenda;
    private final Station station;
    private final Reception reception;
    private final Consumer<Link> resumer = Link::resume;
    private boolean resumed;

    /** Upkeep has left work that needs the program's thread. */
    private boolean behind;

    RxdTransport(EndpointContext context, EndpointSource source, Sink sink, int packetSize, Duration patience) {
        scheduler = context.scheduler();
        arrivals = new Arrivals(packetSize, directory);
        agenda = new Agenda(scheduler);
        beneath = new CoreScheduler(scheduler);
        core = source.openEndpoint(
                context.beneath(directory, new Bounces(directory), arrivals).scheduledBy(beneath));
        station = new Station(
                sink,
                directory,
                new Departures(core),
                new Packets(packetSize),
                agenda,
                Math.ceilDiv(patience.toMillis(), Scheduler.TICK.toMillis()),
                core.address());
        reception = new Reception(station, context.addresses());
        arrivals.postAll(core);
        scheduler.attach(this);
    }

    @Override
    public Address address() {
        return core.address();
    }

    @Override
    public Route routeTo(Peer peer) {
        Directory.Entry entry = directory.at(peer.address());
        return (entry.link != null ? entry.link : new Link(station, entry, peer)).route();
    }

    @Override
    public void disconnect(Peer peer, FabricException cause) {
        Link link = directory.at(peer.address()).link;
        if (link != null) {
            link.close(cause);
        }
    }

    @Override
    public boolean isAnsweredUnpolled() {
        return true;
    }

    @Override
    public void resume() {
        resumed = true;
        scheduler.requestProgress();
    }

    @Override
    public int progress() {
        agenda.nextRound();
        if (arrivals.isEmpty() && agenda.isEmpty() && !resumed) {
            return 0;
        }
        long now = System.nanoTime();
        reception.setTime(now);
        if (resumed) {
            resumed = false;
            directory.forEachLink(resumer);
        }
        int work = arrivals.drain(core, reception) + agenda.serve(now);
        sweep();
        return work;
    }

    @Override
    public boolean prepareToSleep() {
        return arrivals.isEmpty() && !resumed && agenda.prepareToSleep();
    }

    @Override
    public void tick() {
        if (behind) { // upkeep runs only while a tick is due, so this comes before any progress
            behind = false;
            directory.forEachLink(Link::catchUp);
        }
        resumed = true; // a link that had too many answers to send hears of room in no other way
        directory.forEachLink(Link::tick);
    }

    @Override
    public void flush() {
        agenda.flush(System.nanoTime());
    }

    @Override
    public boolean needsUpkeep() {
        return true;
    }

    /** The last acknowledgement of an exchange can be lost too, and by then the program has no reason to poll. */
    @Override
    public void upkeep() {
        behind = true;
        agenda.unattended = true;
        try {
            for (int round = 0, work = 1; round < UPKEEP_ROUNDS && work > 0; round++) {
                long now = System.nanoTime();
                agenda.nextRound();
                reception.setTime(now);
                work = beneath.progress() + arrivals.drain(core, reception) + agenda.serve(now);
                sweep();
            }
        } finally {
            agenda.unattended = false;
        }
    }

    @Override
    public void close(FabricException cause) {
        scheduler.detach(this);
        try {
            directory.forEachLink(link -> link.close(cause));
        } finally {
            core.close(cause);
        }
    }

    private void sweep() {
        if (arrivals.isEmpty()) {
            directory.sweep(core);
        }
    }
}
