package dev.weft.rxd;

import static java.util.Objects.requireNonNull;

import dev.weft.api.FabricException;
import dev.weft.engine.Outbound;
import dev.weft.engine.Slab;
import org.jspecify.annotations.Nullable;

/** The packets of one lane from their numbering until their acknowledgement, and which of them to send next. */
final class SendWindow {
    /** The most that are unacknowledged. A power of two. */
    static final int SIZE = 1024;

    /** A packet is lost once one that left this many turns later has arrived. */
    private static final int REORDERING = 3;

    final RetryTimer timer = new RetryTimer();

    private final Packets packets;
    private final CongestionWindow congestion = new CongestionWindow();
    private @Nullable Packet[] ring = {};
    private int limit = SIZE;

    // Sequence numbers, in rising order.
    private long acknowledged;
    private long firstLost;
    private long unsent;
    private long next;

    private int flying;
    private int lost;
    private long turn;
    private long latestArrival;
    private long latestEcho;

    /** The turn and the time at which the timer last ran out. What left before may be acknowledged only to a probe. */
    private long expiryTurn;

    private long expiryTime;

    SendWindow(Packets packets) {
        this.packets = packets;
    }

    /** Numbers the packets from here on. It must be empty. */
    void startAt(long sequence) {
        acknowledged = sequence;
        firstLost = sequence;
        unsent = sequence;
        next = sequence;
    }

    void setLimit(int peerWindow) {
        limit = Math.clamp(peerWindow, 1, SIZE);
    }

    long acknowledged() {
        return acknowledged;
    }

    /** The first sequence number that has never been sent. */
    long unsent() {
        return unsent;
    }

    int unsentCount() {
        return (int) (next - unsent);
    }

    boolean isEmpty() {
        return next == acknowledged;
    }

    boolean isFull() {
        return next - acknowledged >= limit;
    }

    /** Takes a packet, and returns its sequence number. */
    long add(Packet packet) {
        if (ring.length == 0) {
            ring = new Packet[SIZE];
        }
        ring[(int) next & (SIZE - 1)] = packet;
        return next++;
    }

    /** The turn of a probe. When that is echoed, whatever left earlier and has not arrived is lost. */
    long probe() {
        return ++turn;
    }

    /** Returns whether the timer has run out, in which case the next turn is for a probe or for C's packets. */
    boolean expires(long now) {
        boolean due = timer.isDue(now);
        if (due) {
            timer.backOff(now);
            expiryTurn = turn;
            expiryTime = now;
        }
        return due;
    }

    /** The packet to send now, if there is one and the network has room for it. */
    @Nullable
    Packet poll(long now) {
        if ((lost == 0 && unsent == next) || !congestion.admits(flying)) {
            return null;
        }
        Packet packet = lost > 0 ? takeLost() : at(unsent++);
        packet.state = Packet.State.FLYING;
        packet.turn = ++turn;
        packet.sentAt = now;
        flying++;
        if (!timer.isRunning()) {
            timer.start(now);
        }
        return packet;
    }

    /** Lets go of the packets before a sequence number, which must have been sent. */
    void acknowledge(long upTo, long now) {
        if (upTo == acknowledged) {
            return;
        }
        Packet last = at(upTo - 1);
        if (last.state == Packet.State.FLYING && !last.resent && last.turn > expiryTurn) {
            timer.sample(now - last.sentAt);
        }
        while (acknowledged != upTo) {
            Packet packet = at(acknowledged++);
            Outbound operation = packet.ends;
            arrived(packet);
            packets.give(packet);
            if (operation != null) {
                operation.complete();
            }
        }
        if (acknowledged == unsent) {
            timer.stop();
        } else {
            timer.start(now);
        }
    }

    /** Reads which of the packets after those acknowledged the peer holds, one bit for each, and finds the lost. */
    void select(Slab bitmap, int at, int words, long echo, long now) {
        int before = flying;
        for (int word = 0; word < words; word++) {
            for (long bits = bitmap.get(at + word * Long.BYTES); bits != 0; bits &= bits - 1) {
                int distance = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
                if (distance < unsent - acknowledged) {
                    arrived(at(acknowledged + distance));
                }
            }
        }
        boolean echoed = echo > latestEcho && echo <= turn;
        latestEcho = echoed ? echo : latestEcho;
        if (echoed && expiryTurn > 0 && echo == expiryTurn + 1) {
            timer.sample(now - expiryTime);
        }
        if (words > 0 || echoed) {
            loseUpTo(Math.max(latestArrival - REORDERING, latestEcho));
        }
        if (flying != before) {
            timer.start(now);
        }
    }

    /** For a peer that keeps nothing after a gap: everything in flight must go again. */
    void goBack() {
        loseUpTo(turn);
    }

    /** Drops every packet and fails its operation. The next one takes the number of the first that was dropped. */
    void abandon(Awaited awaited, FabricException cause) {
        while (next != acknowledged) {
            Packet packet = at(acknowledged++);
            Outbound operation = packet.ends;
            int transfer = packet.transfer;
            packets.give(packet);
            if (operation != null) {
                operation.fail(cause);
            } else if (transfer != Packet.NO_TRANSFER) {
                awaited.fail(transfer, cause);
            }
        }
        flying = 0;
        lost = 0;
        timer.stop();
    }

    private void arrived(Packet packet) {
        if (packet.state == Packet.State.FLYING) {
            flying--;
            congestion.delivered(1);
        } else if (packet.state == Packet.State.LOST) {
            lost--;
        }
        if (!packet.resent) {
            latestArrival = Math.max(latestArrival, packet.turn); // of a resent one, either copy may have arrived
        }
        packet.state = Packet.State.HELD;
    }

    private void loseUpTo(long lastTurn) {
        firstLost = acknowledged;
        for (long sequence = acknowledged; sequence != unsent; sequence++) {
            Packet packet = at(sequence);
            if (packet.state == Packet.State.FLYING && packet.turn <= lastTurn) {
                packet.state = Packet.State.LOST;
                flying--;
                lost++;
                congestion.lost(packet.turn, turn);
            }
        }
    }

    private Packet takeLost() {
        firstLost = firstLost - acknowledged < 0 ? acknowledged : firstLost;
        while (at(firstLost).state != Packet.State.LOST) {
            firstLost++;
        }
        Packet packet = at(firstLost);
        packet.resent = true;
        lost--;
        return packet;
    }

    private Packet at(long sequence) {
        return requireNonNull(ring[(int) sequence & (SIZE - 1)]);
    }
}
