package dev.weft.rxm;

import dev.weft.api.AddressVector;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Slab;
import dev.weft.spi.EndpointDriver;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The receiving half of a connection. Each packet lands in the same memory, and is unpacked within its completion. One
 * that is refused is set aside, and no receive is posted until it has been taken; the core then holds back the peer.
 */
final class Inlet implements CoreSink.Listener {
    /** How much the draining connections of an endpoint may set aside. */
    private static final long MOST_SET_ASIDE = 16 << 20;

    // The receives, which are their own contexts. C 1.17 sends short tagged messages as the core's, with no header.
    private static final int PACKET = 1;
    private static final int BARE = 2;

    private final Station station;
    private final Connection connection;
    private final Unpacker unpacker;
    private final ArrayDeque<Packet> setAside = new ArrayDeque<>(1);
    private @Nullable EndpointDriver core;
    private @Nullable Slab landing;
    private int unposted;
    private boolean posting;
    private boolean draining;
    private boolean quiet;

    /** Whether it is among {@link Station#refused}. */
    private boolean listed;

    private long ticksStalled;

    Inlet(Station station, Connection connection, Unpacker unpacker) {
        this.station = station;
        this.connection = connection;
        this.unpacker = unpacker;
    }

    void open(EndpointDriver core) {
        this.core = core;
        landing = station.newSlab();
        unposted = PACKET | (station.coreHasTags ? BARE : 0);
        post();
    }

    boolean isStalled() {
        return !setAside.isEmpty();
    }

    /** Since the sink last took a packet. */
    long ticksStalled() {
        return ticksStalled;
    }

    /** Returns whether nothing has landed since the last tick, although it could have. */
    boolean tick() {
        ticksStalled = isStalled() ? ticksStalled + 1 : 0;
        boolean wasQuiet = quiet;
        quiet = unposted == 0;
        return wasQuiet;
    }

    @Override
    public void ended(long receive, int flags, long length, long tag, long data, @Nullable FabricException error) {
        Slab bytes = landing;
        if (bytes == null) {
            return;
        }
        if (error != null) {
            failed(error);
            return;
        }
        quiet = false;
        int size = (int) length;
        if (receive == BARE) {
            Header.supply(bytes, length, flags, data, tag);
            size += Header.SIZE;
        }
        if (isStalled() || !offer(bytes, size)) {
            putAside(bytes, size);
        }
        unposted |= (int) receive;
        post();
    }

    /** A receive can end within its post, so this loops rather than recurs. */
    void post() {
        if (posting) {
            return;
        }
        posting = true;
        try {
            while (unposted != 0 && (!isStalled() || (draining && station.setAside < MOST_SET_ASIDE)) && postOne()) {
                // Each turn has posted one.
            }
        } finally {
            posting = false;
        }
    }

    /** Called by the station, which has taken this off its list. */
    void retry() {
        listed = false;
        for (Packet packet; (packet = setAside.peekFirst()) != null; ticksStalled = 0) {
            station.scratch.write(0, packet.bytes, 0, packet.length);
            if (!offer(station.scratch, packet.length)) {
                list();
                return;
            }
            dropFirst();
        }
        connection.needsAttention();
    }

    void drain() {
        draining = true;
    }

    /** Says that nothing more will land. */
    void shut() {
        core = null;
        landing = null;
    }

    void discard() {
        shut();
        while (isStalled()) {
            dropFirst();
        }
    }

    /** After the core has ended: returns whether all that came has been delivered, and if so fails what is unfinished. */
    boolean finish(FabricException cause) {
        if (!isStalled()) {
            unpacker.fail(cause);
        }
        return !isStalled();
    }

    private boolean postOne() {
        if (core == null || landing == null) {
            return false;
        }
        int receive = Integer.lowestOneBit(unposted);
        unposted &= ~receive;
        MemorySegment memory = landing.segment();
        boolean posted = receive == PACKET
                ? core.receive(memory, 0, memory.byteSize(), AddressVector.ANY, 0, 0, Flags.NONE, PACKET)
                : core.receive(memory, Header.SIZE, station.bufferSize, AddressVector.ANY, 0, -1, Flags.TAGGED, BARE);
        if (!posted) {
            unposted |= receive;
            connection.needsAttention();
        }
        return posted;
    }

    /** Returns false if the packet must be offered again. */
    private boolean offer(Slab packet, int length) {
        try {
            return unpacker.unpack(packet, length);
        } catch (FabricException e) {
            connection.breakOff(e);
            return true;
        }
    }

    private void putAside(Slab bytes, int length) {
        Packet packet = station.packets.take(length - Header.SIZE);
        bytes.read(0, packet.bytes, 0, length);
        setAside.add(packet);
        station.setAside += packet.bytes.length;
        list();
    }

    private void dropFirst() {
        Packet packet = setAside.pollFirst();
        if (packet != null) {
            station.setAside -= packet.bytes.length;
            station.packets.give(packet);
        }
    }

    private void list() {
        if (!listed) {
            listed = true;
            station.refused.add(this);
        }
    }

    private void failed(FabricException error) {
        if (error.code() == ErrorCode.TRUNCATED) {
            connection.breakOff(new FabricException(ErrorCode.PROTOCOL, "a packet is longer than was agreed"));
        } else {
            connection.drain(error);
        }
    }
}
