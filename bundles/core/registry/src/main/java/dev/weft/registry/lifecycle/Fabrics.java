package dev.weft.registry.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.weft.api.CollectiveChannel;
import dev.weft.api.Collectives;
import dev.weft.api.ErrorCode;
import dev.weft.api.Fabric;
import dev.weft.api.FabricException;
import dev.weft.api.Offer;
import dev.weft.engine.domain.DriverSlot;
import dev.weft.engine.domain.FabricHandle;
import dev.weft.engine.domain.Supply;
import dev.weft.registry.catalog.Registration;
import dev.weft.registry.collective.GroupHandle;
import dev.weft.spi.CollectiveProvider;
import dev.weft.spi.Log;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The open fabrics with the endpoints in them, and the open groups. */
public final class Fabrics {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.FABRIC);

    private final Supply supply;
    private final Set<FabricHandle> open = ConcurrentHashMap.newKeySet();

    private final Set<GroupHandle> groups = ConcurrentHashMap.newKeySet();

    public Fabrics(Supply supply) {
        this.supply = supply;
    }

    public synchronized Fabric open(Offer offer, Consumer<Fabric> onClose) {
        try {
            supply.bind(offer);
        } catch (IllegalStateException e) {
            throw new FabricException(ErrorCode.NO_DEVICE, "cannot open " + offer.provider() + ": " + e.getMessage());
        }
        FabricHandle fabric = new FabricHandle(offer.provider(), supply, closed -> {
            open.remove(closed);
            onClose.accept(closed);
        });
        open.add(fabric);
        LOG.log(Level.DEBUG, "opened the fabric {0} of {1}", offer.fabric(), offer.provider());
        return fabric;
    }

    /** The provider is looked up under this lock, so that one that is leaving cannot miss the group. */
    public synchronized GroupHandle openGroup(
            Supplier<Registration> chosen, CollectiveChannel<?> channel, Consumer<GroupHandle> onClose) {
        int rank = channel.rank();
        int size = channel.size();
        if (rank < 0 || rank >= size) {
            throw new IllegalArgumentException("there is no rank " + rank + " among " + size);
        }
        Registration provider = chosen.get();
        Collectives driver = ((CollectiveProvider) requireNonNull(provider.plugin())).open(channel, supply.settings());
        GroupHandle group = new GroupHandle(provider.name(), driver, rank, size, closed -> {
            groups.remove(closed);
            onClose.accept(closed);
        });
        groups.add(group);
        return group;
    }

    synchronized List<GroupHandle> groupsOn(String name) {
        return groups.stream().filter(group -> group.provider().equals(name)).toList();
    }

    /** Brings the hooks of every endpoint up to date. */
    public void rehook() {
        endpoints().forEach(DriverSlot::rehook);
    }

    /** Brings the paths of every endpoint that has any up to date. */
    public void repath() {
        endpoints().forEach(DriverSlot::repath);
    }

    boolean anyHasPaths() {
        return endpoints().stream().anyMatch(DriverSlot::hasPaths);
    }

    public List<DriverSlot> endpoints() {
        return open.stream().flatMap(fabric -> fabric.endpoints().stream()).toList();
    }

    boolean anyUses(String name) {
        return using(name).findAny().isPresent() || !groupsOn(name).isEmpty();
    }

    List<DriverSlot> endpointsOn(String name, long id) {
        return using(name)
                .flatMap(fabric -> fabric.endpoints().stream())
                .filter(endpoint -> endpoint.runsOn(id))
                .toList();
    }

    /** Ends the fabrics and groups that need a provider, if no version of it is left. */
    void revoke(String name, BooleanSupplier anyVersionLeft, FabricException cause) {
        List<FabricHandle> ended;
        synchronized (this) { // a fabric that is opened on a version that comes now must not be among them
            if (anyVersionLeft.getAsBoolean()) {
                return;
            }
            groupsOn(name).forEach(group -> group.revoke(cause));
            ended = using(name).toList();
            ended.forEach(open::remove);
        }
        ended.forEach(fabric -> fabric.revoke(cause));
    }

    private Stream<FabricHandle> using(String name) {
        return open.stream().filter(fabric -> (";" + fabric.provider() + ";").contains(";" + name + ";"));
    }
}
