package dev.weft.rxd;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Outbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Route;
import dev.weft.engine.Slab;
import dev.weft.spi.Log;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/**
 * All that one endpoint has to do with one life of a peer. Operations travel in the ordinary lane, which stops when the
 * sink refuses one. Between two Wefts, answers and fetches take an express lane that never stops.
 */
final class Link implements Route {
    private static final Logger LOG = Log.of(RxdLayer.NAME, Log.Subsystem.EP_CTRL);

    /** Nothing acknowledges the last packet of a link, so it is sent this often. */
    private static final int FAREWELLS = 3;

    final Peer peer;
    final Handshake handshake;
    final Liveness liveness;
    final Awaited awaited = new Awaited();
    final Claims claims;

    // The agenda's.
    boolean onAgenda;
    boolean timed;

    private final Station station;
    private final Directory.Entry entry;
    private final Lane ordinary;
    private final Lane express;
    private final Lane[] lanes;
    private @Nullable FabricException ending;
    /** A reset that came during upkeep, and waits until what came before it has been delivered. */
    private @Nullable Reset reset;

    private boolean routed;
    private boolean open;
    private boolean corked;
    private long sentInRound = -1;
    private long heardInRound = -1;

    Link(Station station, Directory.Entry entry, Peer peer) {
        this.station = station;
        this.entry = entry;
        this.peer = peer;
        handshake = new Handshake(station, entry.number);
        liveness = new Liveness(station.patienceTicks());
        claims = new Claims(this, station);
        ordinary = new Lane(this, station, 0);
        express = new Lane(this, station, Wire.EXPRESS);
        lanes = new Lane[] {express, ordinary};
        entry.link = this;
    }

    int number() {
        return entry.number;
    }

    boolean isExtended() {
        return handshake.isExtended();
    }

    /** Whether the program has used it, or the peer has shown that it is there. */
    boolean isWanted() {
        return routed || handshake.isConfirmed();
    }

    @Nullable
    FabricException ending() {
        return ending;
    }

    Segmenter answers() {
        return isExtended() ? express.segmenter : ordinary.segmenter;
    }

    Route route() {
        routed = true;
        greet(System.nanoTime());
        station.departures().push();
        return this;
    }

    /** The first packet after a poll leaves at once. Those behind it wait for the next poll, to leave together. */
    @Override
    public void send(Outbound message) {
        ordinary.segmenter.addOperation(message);
        if (!open) {
            return;
        }
        try {
            ordinary.fill();
        } catch (FabricException e) {
            fail(e);
            return;
        }
        if ((corked || sentInRound == station.agenda().round()) && ordinary.sending.unsentCount() < Lane.RUN) {
            station.agenda().add(this);
            station.agenda().requestFlush();
        } else {
            sentInRound = station.agenda().round();
            serve(System.nanoTime(), true);
        }
    }

    @Override
    public void cork() {
        corked = true;
    }

    @Override
    public void uncork() {
        corked = false;
        flush(System.nanoTime());
    }

    /** The peer has shown that it knows this side's id. */
    void confirm() {
        handshake.confirm();
        liveness.heard();
        liveness.restartAge();
        if (isExtended()) {
            open();
        } else {
            handshake.timer.stop();
            greet(System.nanoTime());
        }
    }

    /** Takes a packet that bears this side's id. */
    void onPacket(Slab bytes, int at, int length, long now) {
        liveness.heard();
        station.agenda().add(this);
        Lane lane = isExtended() && (Wire.flags(bytes, at) & Wire.EXPRESS) != 0 ? express : ordinary;
        try {
            if (Wire.type(bytes, at) != Wire.ACK) {
                heardInRound = station.agenda().round();
                lane.onPacket(bytes, at, length);
            } else if (length >= Wire.HEADER_SIZE) {
                if (!open) {
                    ordinary.sending.startAt(bytes.get(at + Wire.SEQUENCE));
                    open();
                }
                lane.onAcknowledgement(bytes, at, length, now);
            }
        } catch (FabricException e) {
            fail(e);
        }
    }

    void onReset(Slab bytes, int at, long now) {
        ordinary.acknowledge(bytes.get(at + Wire.SEQUENCE), now);
        express.acknowledge(bytes.get(at + Wire.THIRD), now);
        reset = requireNonNullElse(reset, Reset.numbered(Wire.getInt(bytes, at + Wire.FIRST)));
        if (!station.agenda().unattended) {
            lose(unreachable(reset.text));
        }
    }

    /** Does what upkeep had to leave. */
    void catchUp() {
        resume();
        if (reset != null && ending == null) {
            lose(unreachable(reset.text));
        }
        station.agenda().add(this);
    }

    void serve(long now) {
        serve(now, heardInRound != station.agenda().round());
    }

    /** Sends what has been made ready. It touches no buffer of the program. */
    void flush(long now) {
        if (ending == null) {
            express.transmit(now);
            ordinary.transmit(now);
            finish(true);
        }
    }

    void expire(long now) {
        if (ending != null || (!station.agenda().unattended && judge())) {
            return;
        }
        if (handshake.timer.isDue(now)) {
            handshake.timer.backOff(now);
            probe();
        }
        ordinary.expire(now);
        express.expire(now);
        finish(false);
    }

    /** Returns whether the sink took something that it had refused. */
    boolean resume() {
        try {
            boolean moved = express.resume();
            moved |= ordinary.resume();
            if (moved) {
                station.agenda().add(this);
            }
            return moved;
        } catch (FabricException e) {
            fail(e);
            return true;
        }
    }

    void tick() {
        liveness.tick(!open || isSending() || ordinary.awaitsData());
        if (!judge() && open && liveness.wantsProbe()) {
            if (!isExtended()) {
                ordinary.sendAcknowledgement(); // C never asks again for a window that it did not hear of
            }
            probe();
            station.departures().push();
        }
    }

    /** Asks the peer for a sign of life. */
    void probe() {
        if (handshake.isConfirmed()) {
            ordinary.probe(true);
        } else {
            handshake.sendHello();
        }
    }

    FabricException unreachable(String reason) {
        return new FabricException(ErrorCode.PEER_UNREACHABLE, "cannot go on with " + peer + ": " + reason);
    }

    /** Tells the peer, and fails all that is outstanding. The sink is not told. */
    void close(FabricException cause) {
        for (int i = 0; i < FAREWELLS && handshake.remoteId() != 0; i++) {
            if (isExtended()) {
                Reset.of(cause)
                        .send(
                                station.departures(),
                                number(),
                                handshake.localId(),
                                ordinary.receiving.expected(),
                                express.receiving.expected());
            } else if (cause.code() != ErrorCode.ACCESS && cause.code() != ErrorCode.PROTOCOL) {
                ordinary.sendAcknowledgement();
            }
        }
        boolean peersFault = cause.code() == ErrorCode.ACCESS || cause.code() == ErrorCode.BAD_BUFFER;
        end(peersFault ? unreachable("a transfer failed: " + cause.getMessage()) : cause);
    }

    /** Ends the link without a word to the peer. */
    void lose(FabricException cause) {
        end(cause);
        station.sink().lost(peer, cause);
    }

    private void fail(FabricException cause) {
        LOG.log(Level.WARNING, "ending the link with {0}: {1}", peer, cause.getMessage());
        close(
                cause.code() == ErrorCode.PROTOCOL
                        ? new FabricException(ErrorCode.PROTOCOL, peer + " broke the protocol: " + cause.getMessage())
                        : cause);
        station.sink().lost(peer, requireNonNull(ending));
    }

    private void end(FabricException cause) {
        LOG.log(Level.DEBUG, "the link with {0} has ended: {1}", peer, cause.getMessage());
        station.departures().push();
        ending = cause;
        station.directory().vacate(entry);
        ordinary.abandon(cause);
        express.abandon(cause);
        awaited.abandon(cause);
    }

    /** Returns whether the peer has been given up. What C sent and was told had arrived is first delivered. */
    private boolean judge() {
        boolean owedToSink = !isExtended() && ordinary.receiving.isStalled() && !isSending();
        FabricException verdict = owedToSink ? null : liveness.verdict(peer);
        if (verdict != null) {
            close(verdict);
            station.sink().lost(peer, verdict);
        }
        return verdict != null;
    }

    private boolean isSending() {
        return ordinary.isSending() || express.isSending() || !awaited.isEmpty();
    }

    /** A C peer is also probed before anything is sent, since it may expect the numbers of an earlier link to go on. */
    private void greet(long now) {
        if (!open && !handshake.timer.isRunning()) {
            probe();
            handshake.timer.start(now);
            station.agenda().watch(this, handshake.timer);
        }
    }

    private void open() {
        open = true;
        handshake.timer.stop();
        ordinary.open();
        express.open();
        station.agenda().add(this);
    }

    private void serve(long now, boolean acknowledge) {
        if (ending != null) {
            return;
        }
        try {
            for (boolean more = true; more; ) {
                more = false;
                for (Lane lane : lanes) {
                    more |= open && lane.isSending() && lane.pump(now);
                }
                finish(acknowledge);
            }
        } catch (FabricException e) {
            fail(e);
        }
    }

    /** Acknowledgements go last: a core that sends runs of equal packets allows a shorter one at the end. */
    private void finish(boolean acknowledge) {
        boolean alongside = acknowledge || station.departures().hasRun();
        for (Lane lane : lanes) {
            lane.settle(alongside);
        }
        station.departures().push();
        Agenda agenda = station.agenda();
        agenda.watch(this, handshake.timer);
        agenda.watch(this, ordinary.sending.timer);
        agenda.watch(this, express.sending.timer);
        if (ordinary.owesAcknowledgement() || express.owesAcknowledgement()) {
            agenda.add(this);
            agenda.requestFlush();
        }
    }
}
