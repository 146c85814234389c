package dev.weft.engine.domain;

import dev.weft.api.Offer;
import dev.weft.api.ProviderInfo;
import dev.weft.spi.EndpointSource;
import dev.weft.spi.Hook;
import dev.weft.spi.Multipath;
import dev.weft.spi.Settings;
import java.util.List;
import java.util.SequencedMap;

/** What the registry supplies to the handles of one fabric. The answers change as bundles come and go. */
public interface Supply {
    /**
     * What opens the endpoints of this offer now. It is called inside a gate, so it must not wait.
     *
     * @throws IllegalStateException if a provider that the offer needs is not installed
     */
    Binding bind(Offer offer);

    /** The hooks for the endpoint with this number, the innermost first. It too is called inside a gate. */
    SequencedMap<Part, Hook> hooks(long endpoint, Offer offer);

    /** What meets an offer's {@linkplain Offer#paths hints for paths} now, the best first. It is called outside gates. */
    default List<Multipath.Path> paths(Offer offer) {
        return List.of();
    }

    Settings settings();

    /** A provider, layer or hook, with the number by which the registry knows it. */
    record Part(long id, ProviderInfo info) {}

    /** The provider of an endpoint with the layers on it, the topmost first. */
    record Binding(EndpointSource source, List<Part> parts) {}
}
