package dev.weft.engine;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.CompletionQueue;
import dev.weft.api.Domain;
import dev.weft.api.Endpoint;
import dev.weft.api.ErrorCode;
import dev.weft.api.Fabric;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.Progress;
import dev.weft.api.Threading;
import dev.weft.engine.domain.FabricHandle;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.Provider;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** An endpoint behind real handles, over a transport that the test supplies. Nothing happens unless the test polls. */
final class Rig implements AutoCloseable {
    record Ended(long context, long length, long data, ErrorCode error) {}

    final Endpoint endpoint;
    final AddressVector peers;
    private final Fabric fabric;
    private final CompletionQueue queue;

    Rig(long unexpectedBytes, Function<Sink, Transport> opener) {
        Provider provider = new Provider() {
            @Override
            public String name() {
                return "test";
            }

            @Override
            public List<Offer> offers(Hints hints) {
                return List.of(Engine.offer(name(), name(), null, hints));
            }

            @Override
            public Address canonical(Address address) {
                return address;
            }

            @Override
            public EndpointDriver openEndpoint(EndpointContext context) {
                return new Engine(context, opener);
            }
        };
        Hints hints = Hints.builder()
                .threading(Threading.DOMAIN)
                .progress(Progress.MANUAL)
                .unexpectedBytes(unexpectedBytes)
                .build();
        fabric = new FabricHandle(provider, _ -> {});
        Domain domain = fabric.openDomain(provider.offers(hints).getFirst());
        peers = domain.openAddressVector();
        queue = domain.openCompletionQueue();
        endpoint = domain.openEndpoint(peers, queue);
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
