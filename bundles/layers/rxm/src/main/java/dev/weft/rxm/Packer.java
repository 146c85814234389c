package dev.weft.rxm;

import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Outbound;
import java.util.ArrayDeque;

/** Makes the packets of one connection's messages: one that is whole, a run of segments, or an announcement. */
final class Packer {
    private static final int LONGEST_SEGMENT = 0xFFFF;

    private final Packets packets;
    private final Announcements announcements;
    private final int bufferSize;
    private final int segmentSize;
    private long segmentedMessages;

    Packer(Station station, Announcements announcements) {
        this.announcements = announcements;
        packets = station.packets;
        bufferSize = station.bufferSize;
        segmentSize = Math.min(bufferSize, LONGEST_SEGMENT);
    }

    /**
     * The next packet of the first message, which leaves the queue with its last.
     *
     * @param deaf as for {@link Announcements#suits}
     * @throws FabricException if the message's buffer has become unusable
     */
    Packet pack(ArrayDeque<Outbound> queue, boolean deaf) {
        Outbound message = queue.getFirst();
        long position = message.position();
        if (position == 0 && announcements.suits(message, deaf)) {
            return announcements.announce(queue.removeFirst());
        }
        boolean whole = message.length() <= bufferSize;
        int length = (int) (whole ? message.length() : Math.min(message.remaining(), segmentSize));
        Packet packet = packets.take(length);
        message.read(packet, Header.SIZE, length);
        if (whole) {
            Header.write(packet, Header.EAGER, 0, message);
        } else {
            segmentedMessages += position == 0 ? 1 : 0;
            int place = position == 0 ? Header.FIRST : message.remaining() > 0 ? Header.MIDDLE : Header.LAST;
            Header.writeSegment(packet, segmentedMessages, message, position / segmentSize, length, place);
        }
        if (message.remaining() == 0) {
            announcements.passedBy(message);
            packet.owner = queue.removeFirst();
            packet.level = message.needsAcknowledgement() ? Flags.DELIVERY_COMPLETE : Flags.NONE;
        }
        return packet;
    }
}
