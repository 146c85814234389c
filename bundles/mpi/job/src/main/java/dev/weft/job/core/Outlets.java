package dev.weft.job.core;

import dev.weft.api.AddressVector;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointOptions;
import dev.weft.api.FabricException;
import dev.weft.api.SharedTransmitContext;
import dev.weft.job.select.Feature;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each window the best endpoint there is: a spare context of the scalable one, a new one on the shared transmit context, or the lane's. */
final class Outlets {
    private final Lane lane;
    private final AddressVector vector;
    private final List<Endpoint> contexts;
    private final Deque<Endpoint> spare;
    private final @Nullable SharedTransmitContext shared;

    Outlets(Lane lane, AddressVector vector, List<Endpoint> contexts) {
        this.lane = lane;
        this.vector = vector;
        this.contexts = contexts;
        spare = new ArrayDeque<>(contexts);
        shared = openShared(lane);
    }

    /** A key that the job picks serves only known addresses, and a new endpoint has none. */
    private static @Nullable SharedTransmitContext openShared(Lane lane) {
        if (!Stream.of(Feature.SHARED_CONTEXTS, Feature.RMA, Feature.MR_PROV_KEY)
                .allMatch(lane.choice::has)) {
            return null;
        }
        try {
            return lane.domain.openSharedTransmitContext();
        } catch (FabricException | UnsupportedOperationException _) {
            return null;
        }
    }

    Endpoint take() {
        if (!spare.isEmpty()) {
            return spare.remove();
        } else if (shared == null) {
            return lane.endpoint;
        }
        try {
            return lane.domain.openEndpoint(
                    EndpointOptions.on(lane.queue).peers(vector).sharing(shared).build());
        } catch (FabricException | UnsupportedOperationException _) {
            return lane.endpoint;
        }
    }

    void giveBack(Endpoint endpoint) {
        if (contexts.contains(endpoint)) {
            spare.add(endpoint);
        } else if (!endpoint.equals(lane.endpoint)) {
            endpoint.close();
        }
    }
}
