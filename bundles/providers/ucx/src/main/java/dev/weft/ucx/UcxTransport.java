package dev.weft.ucx;

import dev.weft.api.Address;
import dev.weft.api.FabricException;
import dev.weft.engine.Peer;
import dev.weft.engine.Route;
import dev.weft.engine.Sink;
import dev.weft.engine.Transport;
import dev.weft.engine.net.SocketAddresses;
import dev.weft.engine.system.DescriptorWatch;
import dev.weft.spi.Activity;
import dev.weft.spi.Closing;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.Scheduler;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** An endpoint's worker, as the engine and the scheduler see it. */
final class UcxTransport implements Transport, Activity {
    /** UCX has no event for room at a peer on shared memory. */
    private static final long RETRY_NANOS = 500_000;

    /** UCX looks at the clock, and so at its peers' lives, only once in this many polls. */
    private static final int POLLS_PER_KEEPALIVE = 32;

    private final Station station;
    private final Worker worker;
    private final Scheduler scheduler;
    private final Links links;
    private final HeldFrames held;
    private final DescriptorWatch watch;
    private final @Nullable NameLease lease;
    private final int nameServerPort;
    private final Duration patience;

    private UcxTransport(Station station, @Nullable NameLease lease, Sink sink, EndpointContext context)
            throws IOException {
        this.station = station;
        this.lease = lease;
        worker = station.worker();
        scheduler = context.scheduler();
        nameServerPort = context.settings().get(UcxParameters.NAME_SERVER_PORT).intValue();
        patience = Duration.ofSeconds(context.settings().get(UcxParameters.CONNECT_TIMEOUT));
        links = new Links(station, sink, scheduler);
        held = links.held;
        watch = new DescriptorWatch(worker.descriptor(), scheduler, "weft-ucx");
    }

    /** Takes over the worker, and closes it on failure. */
    static UcxTransport open(Worker worker, Sink sink, EndpointContext context) {
        NameLease lease = null;
        try {
            Address address = UcxAddresses.of(worker.address());
            if (address.text().length() > UcxAddresses.LONGEST) {
                throw new IOException(
                        "its address would be too long; name fewer devices in " + UcxParameters.DEVICES.variable());
            }
            Address wanted = context.offer().localAddress();
            lease = wanted == null ? null : NameLease.take(SocketAddresses.parse(wanted), address, context.settings());
            var transport = new UcxTransport(
                    new Station(worker, lease == null ? address : lease.name(), address), lease, sink, context);
            context.scheduler().attach(transport);
            return transport;
        } catch (IOException | RuntimeException e) {
            Closing.quietly(lease);
            worker.close();
            throw e instanceof FabricException known ? known : UcxProvider.cannotOpen(e);
        }
    }

    @Override
    public Address address() {
        return station.name();
    }

    @Override
    public Route routeTo(Peer peer) {
        return links.with(peer, this::call).outlet;
    }

    @Override
    public void disconnect(Peer peer, FabricException cause) {
        links.disconnect(peer::equals, cause);
        links.partings.progress();
    }

    @Override
    public void resume() {
        held.resume();
    }

    @Override
    public int progress() {
        int work = held.isResumed() ? held.progress() : 0;
        int events = worker.progress(links);
        return links.isBusy() ? work + events + links.progress(events == 0) : work + events;
    }

    @Override
    public boolean prepareToSleep() {
        if (progress() != 0 || held.isResumed()) {
            return false;
        }
        boolean armed = worker.arm();
        if (armed) {
            watch.arm();
        }
        if (links.isBusy()) {
            scheduler.wakeAt(System.nanoTime() + RETRY_NANOS);
        }
        return armed || links.isBusy();
    }

    @Override
    public void tick() {
        links.failUnanswered(patience);
        links.callers.forgetSilent();
        for (int i = 0; i < POLLS_PER_KEEPALIVE; i++) {
            progress();
        }
    }

    @Override
    public void close(FabricException cause) {
        scheduler.detach(this);
        worker.closing = true;
        try {
            Closing.quietly(lease);
            watch.close();
            links.disconnect(_ -> true, cause);
        } finally {
            new Farewell(worker, links.partings, links.callers).bid();
        }
    }

    private void call(Link link) {
        Address peer = link.peer.address();
        if (UcxAddresses.isOfWorker(peer)) {
            link.call(peer);
        } else if (peer.equals(station.name())) {
            link.call(station.workerAddress());
        } else {
            link.await(NameClient.lookUp(SocketAddresses.parse(peer), nameServerPort));
        }
    }
}
