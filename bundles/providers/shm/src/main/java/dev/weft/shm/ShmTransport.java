package dev.weft.shm;

import dev.weft.api.Address;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Peer;
import dev.weft.engine.Route;
import dev.weft.engine.Sink;
import dev.weft.engine.Transport;
import dev.weft.engine.files.Claim;
import dev.weft.engine.files.SharedDirectory;
import dev.weft.spi.Activity;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.Scheduler;
import java.io.IOException;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** One shm endpoint: its name in the shared directory, and its connections in and out. */
final class ShmTransport implements Transport, Activity {
    private static final int BACKLOG = 4096;

    private final Station station;
    private final Inlets inlets;
    private final Outlets outlets;
    private boolean asleep;

    private ShmTransport(Station station) throws IOException {
        this.station = station;
        inlets = new Inlets(station);
        outlets = new Outlets(station, inlets);
    }

    static ShmTransport open(SharedDirectory directory, long source, int index, Sink sink, EndpointContext context) {
        Scheduler scheduler = context.scheduler();
        Claim claim = null;
        try {
            claim = new Claim(directory, source + index, BACKLOG);
            Versions.OWN.publish(directory, claim.owner());
            ShmTransport transport = new ShmTransport(new Station(
                    claim, source, sink, scheduler, context.sharedBlocks(), new WeakHashMap<>(), new AtomicInteger()));
            scheduler.attach(transport);
            return transport;
        } catch (IOException e) {
            Optional.ofNullable(claim).ifPresent(Claim::close);
            String reason = "cannot open an shm endpoint in " + directory.path() + ": " + e.getMessage();
            throw new FabricException(ErrorCode.IO, reason, e);
        }
    }

    @Override
    public Address address() {
        return ShmProvider.addressOf(station.claim().owner());
    }

    @Override
    public Route routeTo(Peer peer) {
        return outlets.routeTo(peer);
    }

    @Override
    public void disconnect(Peer peer, FabricException cause) {
        outlets.disconnect(peer, cause);
        inlets.disconnect(peer, cause);
    }

    @Override
    public void distrust(Peer peer) {
        inlets.distrust(peer);
    }

    @Override
    public void resume() {
        inlets.resume();
        station.scheduler().requestProgress();
    }

    @Override
    public int progress() {
        if (asleep) {
            setAsleep(false);
        }
        return poll();
    }

    @Override
    public boolean prepareToSleep() {
        setAsleep(true);
        Doorbell.settle();
        return poll() == 0;
    }

    @Override
    public void tick() {
        inlets.tick();
        outlets.tick();
    }

    @Override
    public void close(FabricException cause) {
        station.scheduler().detach(this);
        outlets.close(cause);
        inlets.close(cause);
        station.claim().close();
    }

    private int poll() {
        int work = inlets.progress();
        return outlets.isIdle() ? work : work + outlets.progress();
    }

    private void setAsleep(boolean asleep) {
        this.asleep = asleep;
        inlets.setAsleep(asleep);
        outlets.setAsleep(asleep);
    }
}
