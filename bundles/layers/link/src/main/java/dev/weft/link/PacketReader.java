package dev.weft.link;

import dev.weft.api.Address;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Inbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Sink;
import dev.weft.spi.EndpointSource;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Puts the packets that a {@link DriverTransport} receives together again. */
final class PacketReader {
    private static final int MOST_ORIGINS = 65_536;

    /** One route of one peer. */
    private static final class Origin {
        final Peer peer;
        int count;

        @Nullable
        Inbound message;

        Origin(Peer peer) {
            this.peer = peer;
        }

        void abandon(FabricException cause) {
            Inbound cut = message;
            message = null;
            if (cut != null) {
                cut.fail(cause);
            }
        }
    }

    private final SequencedMap<Long, Origin> origins = new LinkedHashMap<>();
    private final EndpointSource source;
    private final Sink sink;
    private long lastNumber;
    private @Nullable Origin last;

    PacketReader(EndpointSource source, Sink sink) {
        this.source = source;
        this.sink = sink;
    }

    void take(Packet packet) {
        Origin origin = originOf(packet);
        if (origin == null) {
            return;
        }
        if (origin.message != null && packet.count() != origin.count) {
            origin.abandon(new FabricException(ErrorCode.IO, "a packet was lost"));
        } else if (origin.message != null && packet.kind() == Packet.START) {
            origin.abandon(new FabricException(ErrorCode.BAD_BUFFER, "the sender has given up its message"));
        }
        origin.count = packet.count() + 1;
        if (packet.kind() == Packet.START && packet.messageLength() == packet.payloadLength()) {
            sink.deliver(
                    origin.peer,
                    packet.flags(),
                    packet.tag(),
                    packet.data(),
                    packet.bytes,
                    Packet.PAYLOAD_AT,
                    packet.payloadLength());
        } else if (packet.kind() == Packet.START && packet.messageLength() > packet.payloadLength()) {
            origin.message =
                    sink.begin(origin.peer, packet.flags(), packet.tag(), packet.data(), packet.messageLength());
        }
        Inbound message = origin.message;
        if (message != null && packet.kind() != Packet.INTRODUCTION) {
            message.write(
                    packet.bytes.segment(), Packet.PAYLOAD_AT, Math.min(packet.payloadLength(), message.remaining()));
            if (message.remaining() == 0) {
                origin.message = null;
                message.complete();
            }
        }
    }

    /** Gives up what is arriving from some peers. Their next introduction makes them known again. */
    void forget(Predicate<Peer> peers, FabricException cause) {
        origins.values().stream().filter(origin -> peers.test(origin.peer)).forEach(origin -> origin.abandon(cause));
        origins.values().removeIf(origin -> peers.test(origin.peer));
        last = null;
    }

    private @Nullable Origin originOf(Packet packet) {
        if (last == null || lastNumber != packet.routeNumber()) {
            lastNumber = packet.routeNumber();
            last = origins.get(lastNumber);
        }
        if (last == null && packet.kind() == Packet.INTRODUCTION) {
            try {
                Address address = new Address(Wire.text(packet.bytes, Packet.PAYLOAD_AT, packet.payloadLength()));
                last = new Origin(sink.peer(source.canonical(address)));
            } catch (IllegalArgumentException _) {
                return null;
            }
            origins.put(lastNumber, last);
            if (origins.size() > MOST_ORIGINS) {
                origins.pollFirstEntry()
                        .getValue()
                        .abandon(new FabricException(ErrorCode.NO_MEMORY, "there are too many senders"));
            }
        }
        return last;
    }
}
