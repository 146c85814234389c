package dev.weft.link;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Inbound;
import dev.weft.engine.Slab;
import org.jspecify.annotations.Nullable;

/** Sorts what a peer sends into its lanes and pieces, by the rule of tickets in {@link Wire}, and acknowledges it. */
final class Arrivals {
    final Inflow requests;
    final Inflow answers;

    private final Fetches fetches;
    private final Station station;
    private int ticket;

    /** Where the latest frames came from, and so where acknowledgements go. */
    private @Nullable Conduit source;

    private boolean acknowledgementDue;
    private long acknowledged;
    private long motion;

    Arrivals(Link link, Station station, Fetches fetches, Inflow.Taker ofRequests, Inflow.Taker ofAnswers) {
        this.station = station;
        this.fetches = fetches;
        requests = new Inflow(link, station, ofRequests);
        answers = new Inflow(link, station, ofAnswers);
    }

    /** Forgets what has not arrived whole, and expects this ticket or a later one. */
    void restart(int ticket) {
        this.ticket = ticket;
        requests.restart(ticket);
        answers.restart(ticket);
        fetches.restart();
    }

    /** Whether a frame has begun to arrive, and is not whole yet. */
    boolean isUnderWay() {
        return requests.isUnderWay() || answers.isUnderWay();
    }

    boolean isOfThisLink(long header) {
        return Wire.follows(Wire.ticket(header), ticket);
    }

    /** Takes a frame of a lane that is all there. */
    void deliver(Conduit conduit, long header, int flags, long tag, Slab bytes, int at, int length) {
        Inflow lane = laneOf(header);
        if (isCurrent(conduit, header) && isNext(conduit, lane.lead(header))) {
            lane.deliver(Wire.kind(header), flags, tag, bytes, at, length);
        }
    }

    /** Takes a frame of a lane, or a piece, whose bytes follow. It returns null if they are not wanted. */
    @Nullable
    Inbound begin(Conduit conduit, long header, int flags, long tag, long length) {
        int kind = Wire.kind(header);
        if (!isCurrent(conduit, header)) {
            return null;
        } else if (Wire.isPiece(kind)) {
            return !station.isVisited() && isNext(conduit, fetches.lead(header))
                    ? fetches.begin(conduit, kind == Wire.SPOILED, length)
                    : null;
        }
        Inflow lane = laneOf(header);
        return isNext(conduit, lane.lead(header))
                ? lane.begin(conduit, kind, flags, tag, Math.clamp(length, 0, Integer.MAX_VALUE))
                : null;
    }

    void acknowledgeSoon() {
        acknowledgementDue = true;
    }

    void acknowledgeIfDue() {
        if (acknowledgementDue && source != null) {
            acknowledge(source);
        }
    }

    /** Gives a sign of life. */
    void answer(Conduit conduit) {
        if (conduit.equals(source)) {
            acknowledge(conduit);
        } else {
            conduit.signal(Wire.header(Wire.PONG, ticket), 0);
        }
    }

    void acknowledge(Conduit conduit) {
        long tag = Wire.acknowledgement(requests.acknowledge(), answers.acknowledge(), fetches.confirmed());
        acknowledgementDue &= !conduit.equals(source);
        acknowledged = tag;
        conduit.signal(Wire.header(Wire.ACK, ticket), tag);
    }

    /** Lets a path that is about to close write to no more buffers. */
    void leave(OpenPath path) {
        if (source == null || source.path.equals(path)) {
            fetches.restart();
        }
    }

    void forget(Conduit conduit) {
        source = conduit.equals(source) ? null : source;
    }

    /** A long piece on a slow path is acknowledged as it comes, so that its sender does not take that for silence. */
    void tick() {
        requests.tick();
        answers.tick();
        long moved = fetches.motion();
        acknowledgementDue |= moved != motion
                || acknowledged != Wire.acknowledgement(requests.taken(), answers.taken(), fetches.confirmed());
        motion = moved;
        if (source != null) {
            source.path.keepAwake();
        }
    }

    private Inflow laneOf(long header) {
        return Wire.kind(header) <= Wire.REQUEST ? requests : answers;
    }

    private boolean isCurrent(Conduit conduit, long header) {
        if (!isOfThisLink(header)) {
            return false;
        } else if (Wire.ticket(header) != ticket) {
            restart(Wire.ticket(header));
            conduit.acknowledgeSoon();
        }
        source = conduit;
        return true;
    }

    private static boolean isNext(Conduit conduit, long lead) {
        if (lead > 0) {
            conduit.doom(new FabricException(ErrorCode.IO, "it has lost a frame"));
        }
        return lead == 0;
    }
}
