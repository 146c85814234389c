package dev.weft.rxm;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.Capability;
import dev.weft.api.Endpoint;
import dev.weft.api.Offer;
import dev.weft.engine.Peer;
import dev.weft.engine.Sink;
import dev.weft.engine.Slab;
import dev.weft.spi.AddressTable;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointSource;
import dev.weft.spi.Scheduler;
import dev.weft.spi.Settings;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Stream;

/** What the connections of one endpoint share. */
final class Station {
    final EndpointContext context;
    final EndpointSource core;
    final Sink sink;
    final Agenda agenda;
    final Greeting self = Greeting.ofNewEndpoint();
    final int bufferSize;
    final long segmentLimit;

    /** In ticks. */
    final long patience;

    final boolean coreHasRma;
    final boolean coreHasTags;
    final Set<Connection> connections = new LinkedHashSet<>();
    final ArrayDeque<Inlet> refused = new ArrayDeque<>();
    final Packets packets = new Packets();
    final ArrayDeque<Fetch> idleFetches = new ArrayDeque<>();
    final AtomicService atomics;

    /** Where a packet that was set aside is unpacked from. */
    final Slab scratch;

    /** The bytes of the packets that are set aside. */
    long setAside;

    private final Offer coreOffer;

    Station(EndpointContext context, EndpointSource core, Sink sink, Agenda agenda) {
        this.context = context;
        this.core = core;
        this.sink = sink;
        this.agenda = agenda;
        Settings settings = context.settings();
        bufferSize = settings.get(RxmParameters.BUFFER_SIZE).intValue();
        segmentLimit = Math.max(bufferSize, settings.get(RxmParameters.SEGMENT_LIMIT));
        patience =
                Duration.ofSeconds(settings.get(RxmParameters.CONNECT_TIMEOUT)).dividedBy(Scheduler.TICK);
        coreOffer = servingNoMoreThan(context.offer());
        coreHasRma = RxmLayer.hasRma(coreOffer.attributes());
        coreHasTags = coreOffer.capabilities().contains(Capability.TAGGED);
        scratch = newSlab();
        atomics = new AtomicService(sink.target(), packets, newSlab(), bufferSize);
    }

    /** Room for the longest packet. */
    Slab newSlab() {
        return new Slab(Arena.ofAuto().allocate(Header.SIZE + bufferSize, Header.SIZE));
    }

    /** Offers the sink again what it refused. */
    void retryRefused() {
        for (int left = refused.size(); left > 0 && !refused.isEmpty(); left--) {
            refused.removeFirst().retry();
        }
    }

    Offer coreOffer() {
        return coreOffer;
    }

    /** The context for a core endpoint that has {@code remote} at its other end, and leads to {@code peer}. */
    EndpointContext beneath(Address remote, Peer peer, CoreSink.Listener sends, CoreSink.Listener receives) {
        return new EndpointContext(
                coreOffer,
                context.settings(),
                new OtherEnd(remote, peer, context.addresses()),
                new CoreSink(context, peer, sends),
                new CoreSink(context, peer, receives),
                context.scheduler(),
                context.sharedBlocks(),
                context.regions(),
                0,
                EndpointContext.Sharing.NONE);
    }

    /** The core's offer, less the access to the program's regions that the program did not ask for. */
    private static Offer servingNoMoreThan(Offer layer) {
        Offer core = requireNonNull(layer.core(), "core");
        Set<Capability> served = new HashSet<>(core.capabilities());
        Stream.of(Capability.REMOTE_READ, Capability.REMOTE_WRITE)
                .filter(right -> !layer.capabilities().contains(right))
                .forEach(served::remove);
        return new Offer(
                core.provider(),
                core.providerVersion(),
                core.apiVersion(),
                core.fabric(),
                core.domain(),
                core.localAddress(),
                core.remoteAddress(),
                core.attributes().toBuilder().capabilities(served).build(),
                core.remark(),
                core.core(),
                null);
    }

    /** The core knows its peer only while the program does, so that a picked key serves no stranger. */
    private record OtherEnd(Address remote, Peer peer, AddressTable vector) implements AddressTable {
        @Override
        public Address addressOf(long number) {
            return remote;
        }

        @Override
        public long numberOf(Address address) {
            return vector.numberOf(peer.address()) == AddressVector.UNKNOWN
                    ? AddressVector.UNKNOWN
                    : Endpoint.CONNECTED_PEER;
        }
    }
}
