package dev.weft.link;

import static java.util.Objects.requireNonNull;

import dev.weft.api.FabricException;
import dev.weft.engine.Outbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Route;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Cuts the messages for one peer of a {@link DriverTransport} into packets. */
final class PacketRoute implements Route {
    private static final int MOST_UNDER_WAY = 16;

    /** Only a send can tell that the peer has died. */
    private static final int HEARTBEAT_TICKS = 20;

    final Peer peer;

    private final long number = Secrets.randomLong();
    private final ArrayDeque<Outbound> waiting = new ArrayDeque<>();
    private final DriverTransport transport;
    private final long peerNumber;
    private final byte[] ownAddress;

    /** One that the driver had no room for. */
    private @Nullable Packet filled;

    private int count;
    private int underWay;

    /** The peer may have been opened anew, so each tick's first message says again who sends it. */
    private int ticksSinceIntroduction = HEARTBEAT_TICKS;

    private boolean closed;

    PacketRoute(DriverTransport transport, Peer peer, long peerNumber) {
        this.transport = transport;
        this.peer = peer;
        this.peerNumber = peerNumber;
        ownAddress = transport.address().text().getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public void send(Outbound message) {
        waiting.add(message);
        if (pump()) {
            transport.pumpSoon(this);
        }
    }

    /** Returns whether more is waiting. */
    boolean pump() {
        while (!closed && (filled != null || fill()) && transport.post(requireNonNull(filled), peerNumber)) {
            filled = null;
        }
        return !closed && (filled != null || !waiting.isEmpty());
    }

    void sent() {
        underWay--;
    }

    void tick() {
        ticksSinceIntroduction = Math.min(ticksSinceIntroduction + 1, HEARTBEAT_TICKS);
        if (ticksSinceIntroduction == HEARTBEAT_TICKS && underWay == 0) {
            introduce();
            transport.pumpSoon(this);
        }
    }

    void close(FabricException cause) {
        closed = true;
        if (filled != null) {
            transport.end(filled, cause);
            filled = null;
        }
        while (!waiting.isEmpty()) {
            waiting.removeFirst().fail(cause);
        }
    }

    private boolean fill() {
        Outbound message = waiting.peekFirst();
        if (message == null || underWay >= MOST_UNDER_WAY) {
            return false;
        } else if (ticksSinceIntroduction > 0) {
            introduce();
            return true;
        }
        int length = (int) Math.min(Packet.MOST, message.remaining());
        Packet packet = take(message.position() == 0 ? Packet.START : Packet.CONTINUATION, message.flags(), length);
        packet.describe(message);
        try {
            message.read(packet.bytes, Packet.PAYLOAD_AT, length);
        } catch (FabricException badBuffer) {
            waiting.removeFirst().fail(badBuffer);
            packet.head(number, Packet.CONTINUATION, 0, count - 1, 0); // the peer gives it up at the next start
            return true;
        }
        packet.ends = message.remaining() == 0 ? waiting.removeFirst() : null;
        return true;
    }

    private void introduce() {
        ticksSinceIntroduction = 0;
        take(Packet.INTRODUCTION, 0, ownAddress.length)
                .bytes
                .write(Packet.PAYLOAD_AT, ownAddress, 0, ownAddress.length);
    }

    private Packet take(int kind, int flags, int payloadLength) {
        Packet packet = transport.takePacket();
        packet.route = this;
        packet.head(number, kind, flags, count++, payloadLength);
        underWay++;
        filled = packet;
        return packet;
    }
}
