package dev.weft.ucx;

import dev.weft.api.Capability;
import dev.weft.api.Offer;
import dev.weft.engine.system.SystemLibrary;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The transports and devices that UCX finds under some settings, such as {@code posix/memory}. */
record Resources(List<String> names) {
    /** The transports that UCX has for other hosts, and none on loopback. */
    private static final Pattern REACHES_OUT = Pattern.compile("(tcp|rc|ud|dc|srd|gga|ugni)[^/]*/(?!lo$).*");

    /** Starting UCX takes as long as opening an endpoint, so a burst of questions shares one answer. */
    private static final long FRESH_NANOS = 2_000_000_000;

    private static @Nullable Finding last;

    private record Finding(Map<String, String> variables, Resources resources, long time) {}

    static synchronized Resources find(SystemLibrary library, Map<String, String> variables) {
        if (last == null || !last.variables.equals(variables) || System.nanoTime() - last.time > FRESH_NANOS) {
            last = new Finding(variables, library.guarded(variables, Resources::probe), System.nanoTime());
        }
        return last.resources;
    }

    /** The offer with the reach that these give it. */
    Offer describe(Offer place) {
        Set<Capability> capabilities = EnumSet.copyOf(place.capabilities());
        capabilities.remove(Capability.REMOTE_PEERS);
        if (names.stream().anyMatch(REACHES_OUT.asMatchPredicate())) {
            capabilities.add(Capability.REMOTE_PEERS);
        }
        return Offer.of(
                        place.fabric(),
                        place.domain(),
                        place.attributes().toBuilder()
                                .capabilities(capabilities)
                                .build())
                .withAddresses(place.localAddress(), place.remoteAddress())
                .withRemark("UCX " + UcxLibrary.version() + " with " + String.join(", ", names));
    }

    private static Resources probe() {
        try (UcpContext context = UcpContext.open()) {
            return new Resources(context.resources());
        } catch (IOException e) {
            throw UcxProvider.declined("UCX does not start with these settings: " + e.getMessage());
        }
    }
}
