package dev.weft.link;

import dev.weft.api.Address;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Announcement;
import dev.weft.engine.Inbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Sink;
import dev.weft.engine.Slab;
import dev.weft.engine.Target;
import dev.weft.spi.Incident;
import org.jspecify.annotations.Nullable;

/** Takes all that one path delivers. It never refuses: what is not wanted is dropped. */
final class PathSink implements Sink {
    private static final byte[] NOTHING = {};

    private final Station station;
    private final OpenPath path;
    private final Sink own;

    /** @param own that of the path's engine */
    PathSink(Station station, OpenPath path, Sink own) {
        this.station = station;
        this.path = path;
        this.own = own;
    }

    @Override
    public Peer peer(Address address) {
        return own.peer(address);
    }

    @Override
    public boolean deliver(Peer source, int flags, long tag, long header, Slab bytes, int at, int length) {
        Inflow requests = source.attachment instanceof Conduit conduit ? conduit.requests : null;
        if (requests == null || !requests.tryDeliver(header, flags, tag, bytes, at, length)) {
            deliverUnusual(path.conduitTo(source), flags & Flags.TAGGED, tag, header, bytes, at, length);
        }
        return true;
    }

    @Override
    public Inbound begin(Peer source, int flags, long tag, long header, long length) {
        Conduit conduit = path.conduitTo(source);
        Link link = conduit.isAdmitted() ? conduit.link() : null;
        int kind = Wire.kind(header);
        Inbound wanted = null;
        if (conduit.isDoomed()) {
            return Gathered.nowhere(length);
        } else if (Wire.isGreeting(kind) && length <= Wire.LONGEST_GREETING) {
            wanted = new Gathered((int) length, payload -> greet(conduit, kind, tag, payload));
        } else if (link != null) {
            wanted = begin(link, conduit, flags & Flags.TAGGED, tag, header, length);
        } else if (conduit.dialling == null && !conduit.answering.isUnderWay()) {
            turnAway(conduit, header);
        }
        return wanted != null ? wanted : Gathered.nowhere(length);
    }

    @Override
    public boolean announce(Peer source, int flags, long tag, long header, long length, Announcement announcement) {
        path.conduitTo(source).noteAnnouncement();
        announcement.fetch(begin(source, flags, tag, header, length));
        return true;
    }

    @Override
    public Target target() {
        return own.target();
    }

    @Override
    public void lost(Peer peer, FabricException cause) {
        if (peer.attachment instanceof Conduit conduit) {
            conduit.close(cause);
        }
    }

    @Override
    public void notice(Incident incident, Peer peer, long amount) {
        Link link = peer.attachment instanceof Conduit conduit ? conduit.link() : null;
        if (link != null) {
            station.sink.notice(incident, link.peer, amount);
        }
    }

    private void deliverUnusual(Conduit conduit, int flags, long tag, long header, Slab bytes, int at, int length) {
        Link link = conduit.isAdmitted() ? conduit.link() : null;
        int kind = Wire.kind(header);
        if (link == null || !(Wire.isOfLane(kind) || Wire.isSignal(kind))) {
            begin(conduit.remote, flags, tag, header, length).completeFrom(bytes, at);
            return;
        }
        conduit.heard = true;
        try {
            if (Wire.isOfLane(kind)) {
                link.arrivals.deliver(conduit, header, flags, tag, bytes, at, length);
            } else {
                link.takeSignal(conduit, header, tag);
            }
        } catch (FabricException violation) {
            link.endFor(violation);
        }
    }

    private static @Nullable Inbound begin(Link link, Conduit conduit, int flags, long tag, long header, long length) {
        conduit.heard = true;
        try {
            if (Wire.isOfLane(Wire.kind(header)) || Wire.isPiece(Wire.kind(header))) {
                return link.arrivals.begin(conduit, header, flags, tag, length);
            }
            link.takeSignal(conduit, header, tag);
        } catch (FabricException violation) {
            link.endFor(violation);
        }
        return null;
    }

    private static void greet(Conduit conduit, int kind, long attempt, byte[] payload) {
        try {
            if (conduit.isDoomed()) {
                return;
            } else if (kind == Wire.HELLO) {
                conduit.answering.greeted(attempt, payload);
            } else if (kind == Wire.PROOF) {
                conduit.answering.check(attempt, payload);
            } else if (conduit.dialling != null) {
                conduit.dialling.take(kind, attempt, payload);
            }
        } catch (FabricException e) {
            conduit.doom(e);
        }
    }

    /** The sender may be a peer that has not noticed that this side dropped the conduit. */
    private static void turnAway(Conduit conduit, long header) {
        if (Wire.kind(header) != Wire.STRANGER) {
            conduit.sendSoon(Wire.header(Wire.STRANGER, Wire.ticket(header)), 0, NOTHING);
        }
        conduit.falter(new FabricException(ErrorCode.ACCESS, "it is not admitted"));
    }
}
