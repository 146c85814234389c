package dev.weft.link;

import static java.util.Objects.requireNonNull;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Peer;
import dev.weft.engine.Route;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The connection with one address on one path. It carries a link's frames once the peer is admitted there. */
final class Conduit extends Agenda.Item {
    /** After a failed send there may be more to read, and the path reports the end when there is not. */
    private static final int FALTERING_TICKS = 3;

    /** A peer that takes in no greetings gets no more. One that dials says hello again. */
    private static final int MOST_GREETINGS = 8;

    /** More than the pieces and frames that a peer can have under way when it finds that it is no longer admitted. */
    private static final int MOST_ANNOUNCED = 1024;

    private static final byte[] NOTHING = {};

    final OpenPath path;

    /** As the path knows it. */
    final Peer remote;

    final Answering answering;

    /** The requests of its link, while it is admitted. */
    @Nullable
    Inflow requests;

    @Nullable
    Dialling dialling;

    /** The pieces that the path holds. It reads them from the program's buffers. */
    int pieces;

    /** The frames of lanes that the path holds. */
    int frames;

    /** The frames of any kind that the path holds, or that are postponed. */
    int parcels;

    /** Something has arrived since the last tick. */
    boolean heard;

    /** A ping is unanswered. */
    boolean pinged;

    private final Station station;
    private final ArrayDeque<Parcel> postponed = new ArrayDeque<>(0);
    private @Nullable Link link;
    private @Nullable Route route;
    private @Nullable FabricException fault;
    private int faultTicks;
    private int announced;
    private boolean acknowledgementDue;
    private boolean doomed;
    private boolean closed;

    Conduit(Station station, OpenPath path, Peer remote) {
        super(station.agenda);
        this.station = station;
        this.path = path;
        this.remote = remote;
        answering = new Answering(station, this);
    }

    /** The link that dials on it, or that it is admitted to. */
    @Nullable
    Link link() {
        return link;
    }

    boolean isAdmitted() {
        return requests != null;
    }

    boolean isUsable() {
        return isAdmitted() && fault == null;
    }

    boolean isFree() {
        return link == null && fault == null;
    }

    boolean isDoomed() {
        return doomed;
    }

    /** Whether the path holds what keeps an operation from ending, or takes room from later ones. */
    boolean isBurdened() {
        return pieces + frames > 0;
    }

    void dial(Link link) {
        this.link = link;
        path.claim(this);
        dialling = new Dialling(station, this, link);
    }

    void admit(Link link) {
        this.link = link;
        path.claim(this);
        requests = link.arrivals.requests;
        heard = true;
    }

    /** The path keeps a record of each frame that it has been told to fetch, and a stranger need never supply one. */
    void noteAnnouncement() {
        announced = isAdmitted() ? 0 : announced + 1;
        if (announced > MOST_ANNOUNCED) {
            doom(new FabricException(ErrorCode.ACCESS, "it is not admitted"));
        }
    }

    /** Takes it from its link. */
    void release(FabricException cause) {
        Link last = link;
        link = null;
        requests = null;
        dialling = null;
        if (last != null) {
            last.arrivals.forget(this);
            last.steering.lost(this, cause);
        }
    }

    /** Says that a transfer has failed, or that nothing more is to be said. */
    void falter(FabricException cause) {
        if (fault == null && !closed) {
            fault = cause;
            if (link != null) {
                link.steering.reconsider();
            }
        }
    }

    /** Stops using it now, and disconnects soon. */
    void doom(FabricException cause) {
        if (!doomed) {
            doomed = true;
            fault = fault == null ? cause : fault;
            release(cause);
            attendSoon();
        }
    }

    /** Ends it now. It is not for use within a call from the path. */
    void disconnect(FabricException cause) {
        close(cause);
        path.transport().disconnect(remote, cause);
    }

    /** Says that the path has ended it. */
    void close(FabricException cause) {
        doomed = true;
        closed = true;
        fault = cause;
        path.forget(this);
        release(cause);
    }

    /** The way to the peer, behind all that was postponed. It is not for use within a call from the path. */
    Route route() {
        if (route == null) {
            route = path.transport().routeTo(remote);
        }
        while (!postponed.isEmpty()) {
            route.send(postponed.removeFirst());
        }
        return route;
    }

    boolean trySend(Object buffer, int offset, int length, int flags, long tag, long header) {
        Route way = route();
        return way.trySendShort(buffer, offset, length, flags | Flags.DATA, tag, header)
                || way.trySend(buffer, offset, length, flags | Flags.DATA, tag, header);
    }

    Parcel parcel(Object buffer, int offset, int length, int flags, long tag, long header) {
        parcels++;
        ArrayDeque<Parcel> spare = station.spareParcels;
        return (spare.isEmpty() ? new Parcel(spare) : spare.pop()).of(this, buffer, offset, length, flags, tag, header);
    }

    /** Sends a frame that has no payload. */
    void signal(long header, long tag) {
        if (!closed && !trySend(NOTHING, 0, 0, Flags.TAGGED, tag, header)) {
            route().send(parcel(NOTHING, 0, 0, Flags.TAGGED, tag, header));
        }
    }

    void sendSoon(long header, long tag, byte[] payload) {
        if (fault == null && (isAdmitted() || parcels < MOST_GREETINGS)) {
            postponed.add(parcel(payload, 0, payload.length, Flags.TAGGED, tag, header));
            attendSoon();
        }
    }

    void acknowledgeSoon() {
        acknowledgementDue = true;
        attendSoon();
    }

    @Override
    void attend() {
        if (closed) {
            return;
        } else if (doomed) {
            disconnect(requireNonNull(fault));
            return;
        }
        route();
        if (acknowledgementDue && link != null && isAdmitted()) {
            link.arrivals.answer(this);
        }
        acknowledgementDue = false;
    }

    void tick() {
        if (fault != null && ++faultTicks > FALTERING_TICKS) {
            doom(fault);
        } else if (dialling != null) {
            dialling.tick();
        }
    }
}
