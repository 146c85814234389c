package dev.weft.link;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Outbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Pool;
import dev.weft.engine.Route;
import dev.weft.engine.Sink;
import dev.weft.engine.Transport;
import dev.weft.spi.Activity;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.EndpointSource;
import dev.weft.spi.Scheduler;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A transport over a provider that implements its endpoints whole, as the bridge to libfabric does. It copies each message
 * through {@link Packet}s, and serves only a sink that refuses nothing.
 */
final class DriverTransport implements Transport, Activity, Postbox.Listener {
    private static final int RECEIVES = 64;
    private static final int UNENDED = -1;

    private final EndpointDriver driver;
    private final Postbox postbox;
    private final Scheduler scheduler;
    private final Sink sink;
    private final PacketReader reader;
    private final Pool<Packet> sends = new Pool<>(Packet::new);

    /** Read in the order of posting, which is that of sending, whatever order they complete in. */
    private final List<Packet> receives =
            IntStream.range(0, RECEIVES).mapToObj(Packet::new).toList();

    private final Map<Peer, PacketRoute> routes = new HashMap<>();
    private final ArrayDeque<PacketRoute> busy = new ArrayDeque<>();
    private final SequencedMap<PacketRoute, FabricException> failed = new LinkedHashMap<>();
    private long posted;
    private long read;

    DriverTransport(EndpointDriver driver, EndpointSource source, Postbox postbox, Scheduler scheduler, Sink sink) {
        this.driver = driver;
        this.postbox = postbox;
        this.scheduler = scheduler;
        this.sink = sink;
        reader = new PacketReader(source, sink);
        postbox.reportTo(this);
        postReceives();
        scheduler.attach(this);
    }

    @Override
    public Address address() {
        return driver.address();
    }

    @Override
    public Route routeTo(Peer peer) {
        return routes.computeIfAbsent(peer, _ -> {
            long number = postbox.insert(peer.address());
            driver.meet(number);
            return new PacketRoute(this, peer, number);
        });
    }

    @Override
    public void disconnect(Peer peer, FabricException cause) {
        PacketRoute route = routes.remove(peer);
        if (route != null) {
            route.close(cause);
            driver.forget(postbox.numberOf(peer.address()), true);
        }
        reader.forget(peer::equals, cause);
    }

    @Override
    public void resume() {}

    @Override
    public void ended(long context, boolean received, long length, @Nullable FabricException error) {
        if (received) {
            receives.get((int) context).length = error == null ? (int) length : 0;
        } else {
            Packet packet = sends.get((int) context);
            if (error != null) {
                failed.putIfAbsent(requireNonNull(packet.route), error);
            }
            end(packet, error);
        }
        scheduler.requestProgress();
    }

    @Override
    public int progress() {
        int work = 0;
        for (; hasArrival(); work++) {
            Packet packet = receives.get((int) (read++ % RECEIVES));
            if (packet.length >= Packet.PAYLOAD_AT) {
                reader.take(packet);
            }
        }
        postReceives();
        for (int left = busy.size(); left > 0; left--) {
            PacketRoute route = busy.removeFirst();
            if (route.pump()) {
                busy.add(route);
            }
        }
        for (; !failed.isEmpty(); work++) {
            Map.Entry<PacketRoute, FabricException> failure = failed.pollFirstEntry();
            Peer peer = failure.getKey().peer;
            if (failure.getKey().equals(routes.get(peer))) {
                sink.lost(peer, failure.getValue());
                disconnect(peer, failure.getValue());
            }
        }
        return work;
    }

    @Override
    public boolean prepareToSleep() {
        return progress() == 0 && !hasArrival();
    }

    @Override
    public void tick() {
        routes.values().forEach(PacketRoute::tick);
    }

    @Override
    public void close(FabricException cause) {
        scheduler.detach(this);
        routes.values().forEach(route -> route.close(cause));
        reader.forget(_ -> true, cause);
        driver.close(cause);
    }

    Packet takePacket() {
        return sends.take();
    }

    boolean post(Packet packet, long peer) {
        return driver.send(packet.bytes.segment(), 0, packet.length, peer, 0, 0, Flags.NONE, packet.id);
    }

    void pumpSoon(PacketRoute route) {
        if (!busy.contains(route)) {
            busy.add(route);
        }
        scheduler.requestProgress();
    }

    /** Ends a packet that was to be sent. */
    void end(Packet packet, @Nullable FabricException error) {
        Outbound message = packet.ends;
        requireNonNull(packet.route).sent();
        packet.route = null;
        packet.ends = null;
        sends.give(packet.id);
        if (message != null && error != null) {
            message.fail(error);
        } else if (message != null) {
            message.complete();
        }
    }

    private boolean hasArrival() {
        return read < posted && receives.get((int) (read % RECEIVES)).length != UNENDED;
    }

    private void postReceives() {
        for (; posted - read < RECEIVES; posted++) {
            Packet packet = receives.get((int) (posted % RECEIVES));
            packet.length = UNENDED;
            if (!driver.receive(
                    packet.bytes.segment(), 0, Packet.SIZE, AddressVector.ANY, 0, 0, Flags.NONE, packet.id)) {
                return;
            }
        }
    }
}
