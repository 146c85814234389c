package dev.weft.rxm;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Endpoint;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Announcement;
import dev.weft.engine.Inbound;
import dev.weft.engine.Ranges;
import dev.weft.engine.Slab;
import dev.weft.spi.EndpointDriver;
import org.jspecify.annotations.Nullable;

/** The receiving side of a rendezvous: it reads the sender's ranges one by one, and then says that it has. */
final class Fetch implements Announcement {
    /** The most for one read, so that a huge message does not keep all else off its connection. */
    private static final long LONGEST_READ = 8 << 20;

    private final Station station;
    private final long[] addresses = new long[Ranges.MOST];
    private final long[] lengths = new long[Ranges.MOST];
    private final long[] keys = new long[Ranges.MOST];
    private @Nullable Outlet outlet;
    private @Nullable Inbound target;
    private long id;
    private int range;
    private long reading;

    private Fetch(Station station) {
        this.station = station;
    }

    static Fetch of(Station station, Outlet outlet, Header header, Slab packet, int payload) {
        Header.check(payload >= Announcements.PAYLOAD, "an announcement is cut short");
        long count = Header.field(packet.get(Header.SIZE + Header.RANGES_SIZE), 0, 1);
        Header.check(count >= 1 && count <= Ranges.MOST, "an announcement has no range, or more than four");
        Fetch fetch = station.idleFetches.isEmpty() ? new Fetch(station) : station.idleFetches.removeLast();
        long left = header.total;
        for (int i = 0, at = Header.SIZE; i < count; i++, at += Header.RANGE_SIZE) {
            fetch.addresses[i] = packet.get(at);
            fetch.lengths[i] = packet.get(at + 8);
            fetch.keys[i] = packet.get(at + 16);
            Header.check(fetch.lengths[i] >= 0 && fetch.lengths[i] <= left, "a range is longer than its message");
            left -= fetch.lengths[i];
        }
        Header.check(left == 0, "the ranges do not add up to their message");
        fetch.outlet = outlet;
        fetch.id = header.id;
        fetch.range = 0;
        return fetch;
    }

    @Override
    public void fetch(Inbound target) {
        this.target = target;
        requireNonNull(outlet).fetch(this);
    }

    /** Whether the receive has all that it has room for. */
    boolean isDone() {
        Inbound message = requireNonNull(target);
        return message.remaining() == 0 || message.buffer() == null;
    }

    /** Posts the next read, and returns whether the core took it. */
    boolean read(EndpointDriver core, int flags, long context) {
        Inbound message = requireNonNull(target);
        while (lengths[range] == 0) {
            range++;
        }
        reading = Math.min(Math.min(lengths[range], message.contiguous()), LONGEST_READ);
        return core.access(
                requireNonNull(message.buffer()),
                message.offset(),
                reading,
                Endpoint.CONNECTED_PEER,
                addresses[range],
                keys[range],
                0,
                flags | Flags.READ,
                context);
    }

    void readDone() {
        requireNonNull(target).advance(reading);
        addresses[range] += reading;
        lengths[range] -= reading;
    }

    void spoil(FabricException cause) {
        requireNonNull(target).spoil(cause);
    }

    /** The packet that frees the sender. The receive ends with it, since the program may then close the endpoint. */
    Packet finish() {
        Packet packet = station.packets.take(0);
        Header.write(packet, Header.FETCHED, id, Header.MESSAGE, 0, Flags.NONE, 0, 0);
        packet.owner = target;
        release();
        return packet;
    }

    void fail(FabricException cause) {
        Inbound message = requireNonNull(target);
        release();
        message.fail(cause);
    }

    void release() {
        outlet = null;
        target = null;
        station.idleFetches.add(this);
    }
}
