package dev.weft.rxm;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Outbound;
import dev.weft.engine.Sink;
import dev.weft.spi.Region;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The sending side of a connection's rendezvous.
 *
 * <p>A message's bytes travel behind all that was sent after its announcement, and a receiver that has no room for that
 * would never reach them. So once half of {@link Sink#OVERDRAFT} has passed the oldest, even short messages are announced.
 */
final class Announcements {
    /** The ranges, and their number in a word of its own. */
    static final int PAYLOAD = Header.RANGES_SIZE + Long.BYTES;

    private final Station station;
    private final Tickets<Entry> tickets = new Tickets<>();
    private final ArrayDeque<Entry> byAge = new ArrayDeque<>(1);
    private final ArrayDeque<Entry> idle = new ArrayDeque<>(1);

    /** The cost of all that was sent without an announcement. */
    private long sent;

    private boolean failed;
    private boolean announcesEmpty;

    Announcements(Station station) {
        this.station = station;
    }

    /** C never finishes reading nothing, so only Weft is told of empty messages. */
    void addressTo(int peerIndex) {
        announcesEmpty = peerIndex == Header.OWN_INDEX;
    }

    /** @param deaf whether this side has stopped reading, and so would not hear the peer's read */
    boolean suits(Outbound message, boolean deaf) {
        long length = message.length();
        if (!byAge.isEmpty()
                && length + Sink.HOLDING_COST > Sink.OVERDRAFT / 2 - (sent - byAge.getFirst().sentBefore)) {
            return length > 0 || announcesEmpty;
        }
        return length > station.segmentLimit && station.coreHasRma && !deaf;
    }

    void passedBy(Outbound message) {
        sent += message.length() + Sink.HOLDING_COST;
    }

    Packet announce(Outbound message) {
        Entry entry = idle.isEmpty() ? new Entry() : idle.removeLast();
        Region region = station.context
                .regions()
                .expose(message.buffer(), message.offset(), message.length(), Flags.REMOTE_READ);
        entry.message = message;
        entry.region = region;
        entry.sentBefore = sent;
        byAge.add(entry);
        Packet packet = station.packets.take(PAYLOAD);
        Header.write(packet, Header.ANNOUNCEMENT, tickets.issue(entry), message);
        Header.writeRange(packet, region.address(), message.length(), region.key());
        packet.set(Header.SIZE + Header.RANGES_SIZE, Header.at(1, 0, 1));
        return packet;
    }

    void fetched(long id) {
        Entry entry = tickets.redeem(id);
        if (entry != null) {
            withdraw(entry).complete();
        } else {
            Header.check(failed, "it ends a rendezvous that was not begun");
        }
    }

    void fail(FabricException cause) {
        failed = true;
        tickets.redeemAll(entry -> {
            Outbound message = withdraw(entry);
            message.fail(requireNonNullElse(message.closedBuffer(), cause));
        });
    }

    private Outbound withdraw(Entry entry) {
        Outbound message = requireNonNull(entry.message);
        requireNonNull(entry.region).close();
        entry.message = null;
        entry.region = null;
        byAge.removeFirstOccurrence(entry);
        idle.add(entry);
        return message;
    }

    private static final class Entry {
        @Nullable
        Outbound message;

        @Nullable
        Region region;

        long sentBefore;
    }
}
