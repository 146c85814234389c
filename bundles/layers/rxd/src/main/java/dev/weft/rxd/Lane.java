package dev.weft.rxd;

import dev.weft.api.FabricException;
import dev.weft.engine.Sink;
import dev.weft.engine.Slab;
import dev.weft.spi.Incident;

/** A reliable, ordered stream of packets in each direction. */
final class Lane {
    /** How many packets are made before they are sent: two of udp's full batches, and no more than stays cached. */
    static final int RUN = 88;

    /** An acknowledgement waits for a pause or for a packet to leave with, but not beyond this many packets. */
    private static final int PACKETS_PER_ACK = 32;

    private static final int WINDOW_OF_C = 128;

    /** A Weft is only asked what it lacks, which is cheap. C is sent everything again. */
    private static final long SHORTEST_WAIT = 50_000;

    private static final long SHORTEST_WAIT_FOR_C = 4_000_000;

    final Segmenter segmenter;
    final SendWindow sending;
    final ReceiveWindow receiving;

    private final Link link;
    private final Sink sink;
    private final Departures departures;
    private final Agenda agenda;
    private final Assembler assembler;
    private final GoBackN goBackN;
    private final int flag;
    private int owed;
    private long echo;

    /** @param flag what tells its packets from those of the other lane */
    Lane(Link link, Station station, int flag) {
        this.link = link;
        this.flag = flag;
        sink = station.sink();
        departures = station.departures();
        agenda = station.agenda();
        segmenter = new Segmenter(station.packets(), link.awaited);
        sending = new SendWindow(station.packets());
        goBackN = new GoBackN(sending);
        assembler = new Assembler(link, station);
        receiving = new ReceiveWindow(station.packets(), assembler);
    }

    void open() {
        sending.timer.setShortest(link.isExtended() ? SHORTEST_WAIT : SHORTEST_WAIT_FOR_C);
    }

    boolean isSending() {
        return !sending.isEmpty() || !segmenter.isEmpty();
    }

    boolean awaitsData() {
        return assembler.isMidway();
    }

    /** Makes packets while there is room. Only this reads the program's buffers. */
    void fill() {
        while (!segmenter.isEmpty() && !sending.isFull() && sending.unsentCount() < RUN) {
            if (agenda.unattended && segmenter.needsProgramsThread()) {
                return;
            }
            Packet packet = segmenter.next(link.isExtended());
            if (packet != null) {
                address(packet.bytes, packet.at, sending.add(packet));
            }
        }
    }

    /** Sends the packets that may go, and returns whether there were any. */
    boolean transmit(long now) {
        boolean sent = false;
        int resent = 0;
        for (Packet packet; (packet = sending.poll(now)) != null; sent = true) {
            departures.add(link.number(), packet);
            resent += packet.resent ? 1 : 0;
        }
        if (resent > 0) {
            sink.notice(Incident.RETRANSMISSION, link.peer, resent);
        }
        if (sent && !link.isExtended() && (sending.unsentCount() > 0 || !segmenter.isEmpty())) {
            probe(false); // within a long message C acknowledges only every 128th packet, or none
        }
        return sent;
    }

    /** Sends one run, and returns whether another may be ready. */
    boolean pump(long now) {
        fill();
        return transmit(now) && !segmenter.isEmpty();
    }

    void probe(boolean inquiring) {
        Slab bytes = departures.add(link.number(), Wire.HEADER_SIZE, inquiring);
        Wire.start(bytes, 0, Wire.DATA, 0, 0, sending.probe());
        address(bytes, 0, Wire.PROBE);
    }

    void expire(long now) {
        if (sending.expires(now)) {
            if (!link.isExtended()) {
                goBackN.goBack();
                transmit(now);
            }
            probe(true);
        }
    }

    void onPacket(Slab bytes, int at, int length) {
        long sequence = bytes.get(at + Wire.SEQUENCE);
        if (sequence == Wire.PROBE && length == Wire.HEADER_SIZE) {
            echo = bytes.get(at + Wire.THIRD);
        }
        if (agenda.unattended) {
            receiving.keep(sequence, bytes, at, length);
            owed++;
        } else {
            owed += receiving.accept(sequence, bytes, at, length) ? 1 : PACKETS_PER_ACK;
        }
    }

    /** Offers the sink what it refused, and returns whether it took any. */
    boolean resume() {
        boolean moved = receiving.drain() > 0;
        owed += moved ? 1 : 0;
        return moved;
    }

    void onAcknowledgement(Slab bytes, int at, int length, long now) {
        long upTo = bytes.get(at + Wire.SEQUENCE);
        int window = Wire.getInt(bytes, at + Wire.SECOND);
        boolean advanced = upTo != sending.acknowledged();
        if (!acknowledge(upTo, now)) {
            return;
        }
        sending.setLimit(window == 0 ? WINDOW_OF_C : window);
        if (link.isExtended()) {
            int words = (length - Wire.HEADER_SIZE) / Long.BYTES;
            sending.select(bytes, at + Wire.HEADER_SIZE, words, bytes.get(at + Wire.THIRD), now);
        } else if (goBackN.onAcknowledgement(advanced, window, now)) {
            // C would carry its numbers over to a new link, so this one goes on from the packet that it denied.
            abandonSending(link.unreachable("it denies an access; check the key, the rights and the range"));
            sending.startAt(upTo);
            goBackN.restart();
        }
    }

    /** Returns false for a sequence number that is stale, or was never sent. */
    boolean acknowledge(long upTo, long now) {
        boolean valid =
                Long.compareUnsigned(upTo - sending.acknowledged(), sending.unsent() - sending.acknowledged()) <= 0;
        if (valid) {
            sending.acknowledge(upTo, now);
        }
        return valid;
    }

    boolean owesAcknowledgement() {
        return owed > 0;
    }

    /** Sends the acknowledgement that is owed, unless it can wait and {@code now} is false. */
    void settle(boolean now) {
        if (owed >= (now ? 1 : PACKETS_PER_ACK)) {
            sendAcknowledgement();
        }
    }

    void sendAcknowledgement() {
        owed = 0;
        int words = link.isExtended() ? receiving.bitmapWords() : 0;
        Slab bytes = departures.add(link.number(), Wire.HEADER_SIZE + words * Long.BYTES, false);
        if (link.isExtended()) {
            Wire.start(bytes, 0, Wire.ACK, 0, SendWindow.SIZE, echo);
            receiving.writeBitmap(bytes, Wire.HEADER_SIZE);
            address(bytes, 0, receiving.expected());
        } else {
            // C gives up on a packet that stays unacknowledged, but waits without limit for a window.
            Wire.start(bytes, 0, Wire.ACK, 0, receiving.isStalled() ? 0 : WINDOW_OF_C, 0);
            address(bytes, 0, receiving.firstMissing());
        }
    }

    void abandon(FabricException cause) {
        abandonSending(cause);
        receiving.abandon(cause);
    }

    private void abandonSending(FabricException cause) {
        sending.abandon(link.awaited, cause);
        segmenter.abandon(cause);
    }

    private void address(Slab bytes, int at, long sequence) {
        Wire.address(bytes, at, link.isExtended() ? Wire.EXTENDED | flag : 0, link.handshake.remoteId(), sequence);
    }
}
