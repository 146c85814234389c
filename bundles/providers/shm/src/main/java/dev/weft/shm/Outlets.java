package dev.weft.shm;

import static java.util.Objects.requireNonNull;

import dev.weft.api.FabricException;
import dev.weft.engine.Outbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Route;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An endpoint's outgoing connections. Only those with work in hand are polled. */
final class Outlets implements Outlet.Listener {
    private final Station station;
    private final Inlets inlets;
    private final Map<Peer, Route> routes = new HashMap<>();
    private final List<Outlet> busy = new ArrayList<>();

    /** The routes that progress has yet to end. */
    private final Map<Peer, FabricException> endings = new LinkedHashMap<>();

    Outlets(Station station, Inlets inlets) {
        this.station = station;
        this.inlets = inlets;
    }

    Route routeTo(Peer peer) {
        return routes.computeIfAbsent(peer, this::connect);
    }

    boolean isIdle() {
        return busy.isEmpty() && endings.isEmpty();
    }

    int progress() {
        int work = 0;
        for (int i = busy.size() - 1; i >= 0; i--) {
            Outlet outlet = busy.get(i);
            work += outlet.progress();
            if (!outlet.isBusy()) {
                outlet.doorbell().setAsleep(false);
                busy.remove(i);
            }
        }
        return endings.isEmpty() ? work : work + end();
    }

    void setAsleep(boolean asleep) {
        for (int i = 0; i < busy.size(); i++) {
            busy.get(i).doorbell().setAsleep(asleep);
        }
    }

    void tick() {
        for (Route route : routes.values()) {
            if (route instanceof Outlet outlet) {
                outlet.tick();
            }
        }
    }

    void disconnect(Peer peer, FabricException cause) {
        endings.remove(peer);
        Route route = routes.remove(peer);
        if (route != null) {
            busy.removeIf(route::equals);
            close(route, cause, false);
        }
    }

    void close(FabricException cause) {
        routes.values().forEach(route -> close(route, cause, false));
        routes.clear();
    }

    @Override
    public void busy(Outlet outlet) {
        busy.add(outlet);
    }

    @Override
    public void ended(Outlet outlet, FabricException cause) {
        endings.putIfAbsent(outlet.peer(), cause);
    }

    private Route connect(Peer peer) {
        try {
            return Outlet.connect(station, peer, this);
        } catch (FabricException cause) {
            endings.put(peer, cause);
            station.scheduler().requestProgress();
            return new DeadEnd(new ArrayList<>());
        }
    }

    private int end() {
        inlets.drain(); // a receive that names one of these peers may have its message waiting
        int count = endings.size();
        endings.forEach((peer, cause) -> {
            Route route = requireNonNull(routes.remove(peer));
            busy.removeIf(route::equals);
            close(route, cause, true);
            station.directory().sweep(ShmProvider.ownerOf(peer.address()));
            station.sink().lost(peer, cause);
        });
        endings.clear();
        return count;
    }

    private static void close(Route route, FabricException cause, boolean receiverGone) {
        if (route instanceof Outlet outlet) {
            outlet.close(cause, receiverGone);
        } else {
            ((DeadEnd) route).messages().forEach(message -> message.fail(cause));
        }
    }

    /** The route to a peer that could not be reached. */
    private record DeadEnd(List<Outbound> messages) implements Route {
        @Override
        public void send(Outbound message) {
            messages.add(message);
        }
    }
}
