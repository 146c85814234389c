package dev.weft.rxm;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Inbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Sink;
import dev.weft.engine.Slab;
import org.jspecify.annotations.Nullable;

/** Checks the packets of one connection, and acts on them. */
final class Unpacker {
    private final Station station;
    private final Sink sink;
    private final Peer peer;
    private final Outlet outlet;
    private final Header header = new Header();

    /** The message whose segments are arriving. */
    private @Nullable Inbound partial;

    private long partialId;
    private int segments;

    Unpacker(Station station, Peer peer, Outlet outlet) {
        this.station = station;
        this.peer = peer;
        this.outlet = outlet;
        sink = station.sink;
    }

    /**
     * Returns false if there is no room for the packet now.
     *
     * @throws FabricException if it breaks the protocol
     */
    boolean unpack(Slab packet, int length) {
        header.read(packet, length);
        int payload = length - Header.SIZE;
        if (header.type != Header.EAGER) {
            return unpackOther(packet, payload);
        }
        checkMessage();
        Header.check(header.total == payload, "an eager packet is not as long as it says");
        return sink.deliver(peer, header.flags, header.tag, header.data, packet, Header.SIZE, payload);
    }

    void fail(FabricException cause) {
        Inbound message = partial;
        partial = null;
        if (message != null) {
            message.fail(cause);
        }
    }

    private boolean unpackOther(Slab packet, int payload) {
        switch (header.type) {
            case Header.SEGMENT -> {
                return onSegment(packet, payload);
            }
            case Header.ANNOUNCEMENT -> {
                return onAnnouncement(packet, payload);
            }
            case Header.ATOMIC_REQUEST -> {
                if (!outlet.hasRoomForAnswer()) {
                    return false;
                }
                outlet.answer(station.atomics.serve(peer, header, packet, payload));
            }
            case Header.FETCHED -> {
                Header.check(payload == 0, "the end of a rendezvous has a payload");
                outlet.announcements.fetched(header.id);
            }
            case Header.ATOMIC_RESPONSE -> outlet.atomics.answered(header, packet, payload);
            default -> throw new FabricException(ErrorCode.PROTOCOL, "a packet has the unknown type " + header.type);
        }
        return true;
    }

    private boolean onSegment(Slab packet, int payload) {
        checkMessage();
        Header.check(header.segmentLength == payload, "a segment is not as long as it says");
        Inbound message = partial;
        if (message == null) {
            Header.check(
                    header.place == Header.FIRST && header.segmentNumber == 0, "a message lacks its first segment");
            Header.check(payload < header.total, "a first segment is as long as its message");
            message = sink.begin(peer, header.flags, header.tag, header.data, header.total);
            if (message == null) {
                return false;
            }
            partial = message;
            partialId = header.id;
            segments = 0;
        } else {
            Header.check(header.id == partialId && (int) header.segmentNumber == segments, "a segment is out of order");
            Header.check(
                    payload <= message.remaining()
                            && header.place == (payload == message.remaining() ? Header.LAST : Header.MIDDLE),
                    "the segments do not add up to their message");
        }
        segments++;
        message.write(packet.segment(), Header.SIZE, payload);
        if (message.remaining() == 0) {
            partial = null;
            message.complete();
        }
        return true;
    }

    private boolean onAnnouncement(Slab packet, int payload) {
        checkMessage();
        Header.check(station.coreHasRma, "it uses rendezvous, and the core has no RMA");
        Fetch fetch = Fetch.of(station, outlet, header, packet, payload);
        boolean taken = sink.announce(peer, header.flags, header.tag, header.data, header.total, fetch);
        if (!taken) {
            fetch.release();
        }
        return taken;
    }

    private void checkMessage() {
        Header.check(header.operation <= Header.TAGGED, "a message has an unknown operation");
    }
}
