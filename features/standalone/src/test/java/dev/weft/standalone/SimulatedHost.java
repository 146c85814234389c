package dev.weft.standalone;

import dev.weft.api.Attributes;
import dev.weft.api.ContextAttributes;
import dev.weft.api.Domain;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Hints;
import dev.weft.api.Limit;
import dev.weft.api.Offer;
import dev.weft.api.Progress;
import dev.weft.api.Threading;
import dev.weft.engine.domain.DriverSlot;
import dev.weft.engine.domain.FabricHandle;
import dev.weft.engine.domain.Supply;
import dev.weft.link.LinkProvider;
import dev.weft.spi.Hook;
import dev.weft.spi.Multipath;
import dev.weft.spi.Settings;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;

/** A domain of {@code ofi_link} on a {@link SimulatedNetwork}. It stands in for the registry. */
final class SimulatedHost implements Supply, AutoCloseable {
    final Domain domain;

    private final LinkProvider link = new LinkProvider();
    private final Map<Integer, Multipath.Path> all = new HashMap<>();
    private final FabricHandle fabric = new FabricHandle("", this, _ -> {});
    private String names;

    /** The host "left" holds no unexpected messages. Each letter of {@code names} is a network, the best first. */
    SimulatedHost(SimulatedNetwork network, String host, String names) {
        this.names = names;
        "abc".chars().forEach(name -> all.put(name, network.path(Character.toString(name), host)));
        Offer most = link.offers(Hints.builder().build(), settings()).getFirst();
        Attributes attributes = most.attributes().toBuilder()
                .threading(Threading.DOMAIN)
                .progress(Progress.MANUAL)
                .registrationModes(Set.of())
                .transmit(ContextAttributes.NONE)
                .receive(ContextAttributes.NONE)
                .limit(Limit.UNEXPECTED_BYTES, host.equals("left") ? 0 : 1 << 20)
                .build();
        domain = fabric.openDomain(Offer.of("link", "link", attributes).withPaths(most.paths()));
    }

    /** Ends the endpoints without waiting for anything to leave. */
    void revoke() {
        fabric.endpoints().forEach(endpoint -> endpoint.revoke(new FabricException(ErrorCode.CANCELLED, "revoked")));
    }

    void use(String names) {
        this.names = names;
        fabric.endpoints().forEach(DriverSlot::repath);
    }

    @Override
    public List<Multipath.Path> paths(Offer offer) {
        return names.chars().mapToObj(all::get).toList();
    }

    @Override
    public Binding bind(Offer offer) {
        return new Binding(link, List.of());
    }

    @Override
    public SequencedMap<Part, Hook> hooks(long endpoint, Offer offer) {
        return new LinkedHashMap<>();
    }

    @Override
    public Settings settings() {
        return Settings.of(Map.of());
    }

    @Override
    public void close() {
        fabric.close();
    }
}
