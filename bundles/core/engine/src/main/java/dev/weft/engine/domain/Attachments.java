package dev.weft.engine.domain;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Capability;
import dev.weft.api.Counted;
import dev.weft.api.EndpointOptions;
import dev.weft.spi.AddressTable;
import dev.weft.spi.EndpointContext;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The handles that an endpoint's options name, each checked to be open and of its domain. Made inside the gate. */
final class Attachments {
    final EndpointOptions options;
    final CompletionQueueHandle sends;
    final CompletionQueueHandle receives;
    final EndpointSink sendSink;
    final EndpointSink receiveSink;
    final @Nullable AddressVectorHandle peers;
    final @Nullable EventQueueHandle events;

    private final Map<Counted, CounterHandle> counters = new EnumMap<>(Counted.class);
    private final EndpointContext.Sharing sharing;
    private final List<Object> all = new ArrayList<>();
    private final DomainHandle domain;

    Attachments(DomainHandle domain, EndpointOptions options) {
        this.domain = domain;
        this.options = options;
        peers = own(options.peers(), AddressVectorHandle.class, "address vector");
        sends = requireNonNull(
                own(options.sends(), CompletionQueueHandle.class, "completion queue"), "completion queue");
        receives = requireNonNull(
                own(options.receives(), CompletionQueueHandle.class, "completion queue"), "completion queue");
        events = own(options.events(), EventQueueHandle.class, "event queue");
        options.counters()
                .forEach((kind, counter) ->
                        counters.put(kind, requireNonNull(own(counter, CounterHandle.class, "counter"))));
        SharedContexts.Transmit transmit =
                own(options.sharedTransmit(), SharedContexts.Transmit.class, "shared transmit context");
        SharedContexts.Receive receive =
                own(options.sharedReceive(), SharedContexts.Receive.class, "shared receive context");
        if (receive != null && !receive.peers().equals(peers)) {
            throw new IllegalArgumentException(
                    "an endpoint must have the address vector of its shared receive context");
        }
        if (options.authKey() != null && domain.offer().paths() == null) {
            throw new UnsupportedOperationException(
                    domain.offer().provider() + " cannot check an auth key; ofi_link can");
        }
        if (counters.containsKey(Counted.REMOTE_READS) || counters.containsKey(Counted.REMOTE_WRITES)) {
            CallRules.require(domain.offer(), Capability.RMA_EVENT);
        }
        sendSink = new EndpointSink(sends, counters, filtersCompletions());
        receiveSink = new EndpointSink(receives, counters, filtersCompletions());
        sharing = new EndpointContext.Sharing(
                transmit == null ? null : transmit.places(), receive == null ? null : receive.driver());
    }

    List<Object> all() {
        return all;
    }

    AddressVectorHandle addressVector() {
        if (peers == null) {
            throw new IllegalArgumentException(
                    "this endpoint needs an address vector; give one with EndpointOptions.peers");
        }
        return peers;
    }

    /** Whether an {@link EndpointSink} counts or selects completions, and so must get them all. */
    boolean filtersCompletions() {
        return !counters.isEmpty() || options.selectiveSends() || options.selectiveReceives();
    }

    EndpointContext context(AddressTable addresses) {
        return new EndpointContext(
                domain.offer(),
                domain.supply().settings(),
                addresses,
                sendSink,
                receiveSink,
                domain.scheduler(),
                domain.sharedBlocks(),
                domain.regions(),
                options.leastMultiReceiveSpace(),
                sharing);
    }

    private <T> @Nullable T own(@Nullable Object resource, Class<T> type, String kind) {
        if (resource != null) {
            domain.checkOwns(resource, kind);
            all.add(resource);
        }
        return type.cast(resource);
    }
}
