package dev.weft.engine;

import dev.weft.api.Address;
import dev.weft.api.AddressFormat;
import dev.weft.api.AddressVector;
import dev.weft.api.CompletionQueue;
import dev.weft.api.ContextAttributes;
import dev.weft.api.Domain;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointOptions;
import dev.weft.api.ErrorCode;
import dev.weft.api.Fabric;
import dev.weft.api.Limit;
import dev.weft.api.Offer;
import dev.weft.api.Progress;
import dev.weft.api.ProviderInfo;
import dev.weft.api.ProviderKind;
import dev.weft.api.Threading;
import dev.weft.engine.domain.DriverSlot;
import dev.weft.engine.domain.FabricHandle;
import dev.weft.engine.domain.Supply;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.EndpointSource;
import dev.weft.spi.Hook;
import dev.weft.spi.Settings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Function;

/** An endpoint behind real handles, over a transport that the test supplies. Nothing happens unless the test polls. */
final class Rig implements AutoCloseable {
    record Ended(long context, long length, long data, ErrorCode error) {}

    static final int LEAST_MULTI_RECEIVE_SPACE = 200;

    final Endpoint endpoint;
    final CompletionQueue queue;
    final AddressVector peers;
    private final SequencedMap<Supply.Part, Hook> hooks = new LinkedHashMap<>();
    private final Fabric fabric;

    Rig(long unexpectedBytes, Function<Sink, Transport> opener) {
        EndpointSource source = new EndpointSource() {
            @Override
            public Address canonical(Address address) {
                return address;
            }

            @Override
            public EndpointDriver openEndpoint(EndpointContext context) {
                return new Engine(context, opener);
            }
        };
        Supply supply = new Supply() {
            @Override
            public Binding bind(Offer offer) {
                return new Binding(source, List.of());
            }

            @Override
            public SequencedMap<Part, Hook> hooks(long endpoint, Offer offer) {
                return hooks;
            }

            @Override
            public Settings settings() {
                return Settings.of(Map.of());
            }
        };
        Offer offer = Offer.of(
                "test",
                "test",
                EngineAttributes.reliable("TEST", AddressFormat.TEXT).toBuilder()
                        .receive(ContextAttributes.NONE)
                        .threading(Threading.DOMAIN)
                        .progress(Progress.MANUAL)
                        .limit(Limit.UNEXPECTED_BYTES, unexpectedBytes)
                        .build());
        fabric = new FabricHandle(offer.provider(), supply, _ -> {});
        Domain domain = fabric.openDomain(offer);
        peers = domain.openAddressVector();
        queue = domain.openCompletionQueue();
        endpoint = domain.openEndpoint(EndpointOptions.on(queue)
                .peers(peers)
                .leastMultiReceiveSpace(LEAST_MULTI_RECEIVE_SPACE)
                .build());
    }

    /** The innermost first. */
    void hook(Hook... wanted) {
        hooks.clear();
        for (Hook hook : wanted) {
            ProviderInfo info = new ProviderInfo(hook.name(), "1.0.0", ProviderKind.HOOK, null);
            hooks.put(new Supply.Part(hook.name().hashCode(), info), hook);
        }
        ((DriverSlot) endpoint).rehook();
    }

    List<Ended> poll() {
        List<Ended> ended = new ArrayList<>();
        queue.poll(done -> ended.add(new Ended(
                done.context(),
                done.length(),
                done.data(),
                done.error() == null ? null : done.error().code())));
        return ended;
    }

    @Override
    public void close() {
        fabric.close();
    }
}
