package dev.weft.engine.domain;

import dev.weft.api.Offer;
import dev.weft.spi.EndpointSource;
import dev.weft.spi.Hook;
import dev.weft.spi.Settings;
import java.util.List;
import java.util.Set;

/** What the registry supplies to the handles of one fabric. The answers change as bundles come and go. */
public interface Supply {
    /**
     * What opens the endpoints of this offer now. It is called inside a gate, so it must not wait.
     *
     * @throws IllegalStateException if a provider that the offer needs is not installed
     */
    Binding bind(Offer offer);

    /** The hooks for an endpoint, the innermost first. */
    List<Hook> hooks();

    Settings settings();

    /** The provider of an endpoint with the layers on it, and the numbers by which the registry knows them. */
    record Binding(EndpointSource source, Set<Long> parts) {}
}
