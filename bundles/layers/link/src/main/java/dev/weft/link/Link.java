package dev.weft.link;

import static java.util.Objects.requireNonNullElse;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Outbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Route;
import dev.weft.engine.Slab;
import java.lang.System.Logger.Level;
import java.nio.charset.StandardCharsets;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/** All that this endpoint has with one life of one peer. It outlives any path. */
final class Link extends Agenda.Item implements Route {
    final Peer peer;

    /** Tells this link from earlier ones between the same two addresses. It is never 0. */
    final long life = Secrets.randomLong() | 1L << Integer.SIZE;

    final Steering steering;
    final Arrivals arrivals;
    boolean listedAsHolding;

    private final Station station;
    private final Outflow requests = new Outflow(this::attendSoon);
    private final Outflow answers = new Outflow(this::attendSoon);
    private final Shipments shipments;
    private final Fetches fetches = new Fetches(this);
    private final Requester requester;

    /** That of the peer's link, or 0 until one has been admitted. */
    private long theirLife;

    private SecretKey key;
    private int ticket = (int) life;
    private @Nullable Route corked;
    private boolean repeatDue;
    private boolean pathsDue = true;
    private @Nullable FabricException closure;
    /** Where the peer has said goodbye. */
    private @Nullable Conduit farewell;

    Link(Station station, Peer peer, long patience) {
        super(station.agenda);
        this.station = station;
        this.peer = peer;
        key = requireNonNullElse(station.secrets.ofPeer(peer.address()), station.secrets.own());
        shipments = new Shipments(station.stages, this::repeatSoon, this::attendSoon);
        requester = new Requester(peer, requests, shipments, fetches);
        arrivals = new Arrivals(
                this,
                station,
                fetches,
                new Responder(this, station.sink, answers, shipments, fetches),
                this::takeAnswer);
        steering = new Steering(this, station, patience);
        attendSoon();
    }

    @Override
    public boolean trySendShort(Object buffer, long offset, long length, int flags, long tag, long data) {
        return (flags & Flags.DATA) == 0 && requests.trySendShort(buffer, offset, length, flags, tag);
    }

    @Override
    public boolean trySend(Object buffer, long offset, long length, int flags, long tag, long data) {
        return (flags & Flags.DATA) == 0 && requests.trySend(buffer, offset, length, flags, tag);
    }

    @Override
    public void send(Outbound operation) {
        try {
            requester.send(operation);
        } catch (FabricException noMemory) {
            requests.setBarred(true);
            attendSoon(); // the operation waits, and progress meets the same lack
        }
    }

    @Override
    public void cork() {
        Conduit way = steering.current();
        if (way != null) {
            corked = way.route();
            corked.cork();
        }
    }

    @Override
    public void uncork() {
        if (corked != null) {
            corked.uncork();
            corked = null;
        }
    }

    long theirLife() {
        return theirLife;
    }

    /** The peer's secret as the program last gave it or, without that, this side's, which the peer then knows. */
    SecretKey key() {
        key = requireNonNullElse(station.secrets.ofPeer(peer.address()), key);
        return key;
    }

    boolean hasEnded() {
        return closure != null;
    }

    /** Whether the peer owes an acknowledgement. */
    boolean isOwed() {
        return !requests.isAcknowledged() || !answers.isAcknowledged() || !shipments.isAcknowledged();
    }

    /** Whether a path may be copying from or to the program's buffers. */
    boolean isInBuffers() {
        return !shipments.isIdle() || !fetches.isIdle();
    }

    boolean hasUnsent() {
        return requests.hasUnsent() && !requests.isAcknowledged();
    }

    long header(int kind) {
        return Wire.header(kind, ticket);
    }

    /** Takes a conduit on which the peer has proved itself. */
    void admit(Conduit conduit, long life) {
        if (theirLife == 0) {
            theirLife = life;
            arrivals.restart((int) life);
        }
        conduit.admit(this);
        repeatDue |= conduit.equals(steering.current()); // the peer had lost it, and perhaps frames with it
        steering.admitted(conduit);
    }

    /** Sends on this conduit from now on, starting with all that is not acknowledged. */
    void restart(@Nullable Conduit conduit) {
        ticket++;
        repeatDue = false;
        requests.restart(conduit, ticket);
        answers.restart(conduit, ticket);
        shipments.restart(conduit, ticket);
        attendSoon();
    }

    /** Takes a frame that is in no lane, and has no payload. */
    void takeSignal(Conduit conduit, long header, long tag) {
        switch (Wire.kind(header)) {
            case Wire.ACK -> {
                if (Wire.ticket(header) == ticket) {
                    requests.acknowledge(tag);
                    answers.acknowledge(Wire.answersOf(tag));
                    shipments.acknowledge(tag);
                    attendSoon();
                }
            }
            case Wire.PING -> conduit.acknowledgeSoon();
            case Wire.PONG -> {}
            case Wire.STRANGER -> {
                if (Wire.follows(ticket, Wire.ticket(header))) {
                    conduit.doom(new FabricException(ErrorCode.IO, "the peer has dropped it"));
                }
            }
            case Wire.GOODBYE -> {
                if (arrivals.isOfThisLink(header)) {
                    farewell = conduit;
                    attendSoon();
                }
            }
            default -> throw Wire.violation("it sends a frame of the kind " + Wire.kind(header));
        }
    }

    void acknowledgeSoon() {
        arrivals.acknowledgeSoon();
        attendSoon();
    }

    void announcePaths() {
        pathsDue = true;
        attendSoon();
    }

    /** Offers the frames again that could not be taken. */
    void resume() {
        try {
            arrivals.answers.resume();
            arrivals.requests.resume();
        } catch (FabricException violation) {
            endFor(violation);
        }
        if (arrivals.requests.isHolding()) {
            station.links.noteHolding(this);
        }
    }

    @Override
    void attend() {
        resume();
        if (closure != null) {
            settle(closure);
        } else if (farewell == null) {
            try {
                transmit();
            } catch (FabricException noMemory) {
                endFor(noMemory);
            }
        } else if (!farewell.isAdmitted() || !arrivals.isUnderWay()) { // a frame that the path fetches is overtaken
            station.links.noteClosed(peer);
            end(new FabricException(ErrorCode.PEER_UNREACHABLE, "the peer " + peer + " has closed"));
        }
    }

    private void transmit() {
        steering.steer();
        if (repeatDue) {
            restart(steering.current());
        }
        if (pathsDue && theirLife != 0) {
            sendPaths();
        }
        boolean mayUseBuffers = !station.isVisited();
        if (mayUseBuffers) {
            fetches.ask(answers);
        }
        answers.pump();
        requests.pump();
        arrivals.acknowledgeIfDue();
        if (mayUseBuffers) {
            requester.pump();
            shipments.pump();
        }
    }

    void tick() {
        requests.tick();
        answers.tick();
        arrivals.tick();
        steering.tick();
        attendSoon();
    }

    void endFor(FabricException violation) {
        String reason = "ended the link with " + peer + ": " + violation.getMessage();
        LinkProvider.LOG.log(Level.WARNING, reason);
        arrivals.requests.discard();
        arrivals.answers.discard();
        end(new FabricException(violation.code(), reason));
    }

    /** Fails what is outstanding. The messages that are held back can still be received. */
    void end(FabricException cause) {
        if (closure == null) {
            cutOff(cause);
            station.links.unsettled.add(this);
            settle(cause);
        }
    }

    /** Tells the peer that this side closes, behind all that was sent. */
    void sayGoodbye() {
        Conduit way = steering.current();
        if (way != null) {
            answers.pump();
            arrivals.acknowledge(way);
            way.signal(header(Wire.GOODBYE), 0);
        }
    }

    void close(FabricException cause) {
        cutOff(cause);
        station.links.unsettled.remove(this);
        arrivals.answers.discard();
        requests.close(cause);
        answers.close(cause);
        requester.close(cause);
        shipments.close(cause);
        fetches.close(cause);
    }

    private void cutOff(FabricException cause) {
        closure = cause;
        farewell = null;
        station.links.remove(this);
        steering.close(cause);
        arrivals.restart(0);
        restart(null);
    }

    /** Fails the operations, but not before they have had the answers and messages that are parked. */
    private void settle(FabricException cause) {
        if (station.isVisited()) {
            station.links.noteHolding(this);
        } else if (station.links.unsettled.remove(this)) {
            if (requests.keepsMessages()) {
                steering.reportLostMessages(cause);
            }
            resume();
            close(cause);
            resume();
            station.sink.lost(peer, cause);
        }
    }

    private void repeatSoon() {
        repeatDue = true;
        attendSoon();
    }

    private void sendPaths() {
        byte[] text = station.paths.everyAddress().text().getBytes(StandardCharsets.UTF_8);
        int at = answers.reserve(text.length);
        if (at != FrameRing.FULL) {
            answers.slab().write(at, text, 0, text.length);
            answers.commit(Wire.PATHS, Flags.TAGGED, 0, text.length);
            pathsDue = false;
        }
    }

    private boolean takeAnswer(int kind, int flags, long tag, Slab bytes, int at, int length) {
        if (kind == Wire.FETCH) {
            shipments.fetch(tag);
            attendSoon();
        } else if (kind == Wire.PATHS) {
            steering.learn(LinkAddress.fromPeer(Wire.text(bytes, at, length)));
        } else {
            requester.answer(kind, tag, bytes, at, length);
        }
        return true;
    }
}
