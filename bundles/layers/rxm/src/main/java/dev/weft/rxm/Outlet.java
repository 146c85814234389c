package dev.weft.rxm;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Endpoint;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Inbound;
import dev.weft.engine.Outbound;
import dev.weft.engine.Transfer;
import dev.weft.spi.EndpointDriver;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The sending half of a connection: it turns operations into packets and RMA, and posts them in order. */
final class Outlet implements CoreSink.Listener {
    /** The bytes of packets that a core may hold. What comes after waits in the program's own buffers. */
    private static final int WINDOW = 512 << 10;

    /** Past this many unsent answers a peer's atomics wait, so that one which reads nothing takes little memory. */
    private static final int MOST_ANSWERS = 1024;

    final Announcements announcements;
    final AtomicRequests atomics;

    private final Station station;
    private final Connection connection;
    private final Packer packer;

    // In the order of their urgency.
    private final ArrayDeque<Packet> ready = new ArrayDeque<>(1);
    private final ArrayDeque<Fetch> fetches = new ArrayDeque<>(1);
    private final ArrayDeque<Outbound> waiting = new ArrayDeque<>(1);

    /** The packets, fetches and RMA that the core holds. */
    private final Tickets<Object> posted = new Tickets<>();

    private @Nullable EndpointDriver core;
    private @Nullable FabricException failure;
    private int peerIndex;
    private int postedBytes;

    private boolean refusedAtomic;

    /** Whether the core has been told that more follows. */
    private boolean batching;

    Outlet(Station station, Connection connection) {
        this.station = station;
        this.connection = connection;
        announcements = new Announcements(station);
        packer = new Packer(station, announcements);
        atomics = new AtomicRequests(station.packets, connection.peer());
    }

    void open(EndpointDriver core) {
        this.core = core;
    }

    void addressTo(int peerIndex) {
        this.peerIndex = peerIndex;
        announcements.addressTo(peerIndex);
    }

    void send(Outbound operation, boolean more) {
        waiting.add(operation);
        post(more);
    }

    /** As {@link #send}, from within a call of the core. */
    void queue(Outbound operation) {
        waiting.add(operation);
        connection.needsAttention();
    }

    void fetch(Fetch fetch) {
        if (failure != null) {
            fetch.fail(failure);
        } else {
            fetches.add(fetch);
            connection.needsAttention();
        }
    }

    boolean hasRoomForAnswer() {
        refusedAtomic = ready.size() >= MOST_ANSWERS;
        return !refusedAtomic;
    }

    void answer(Packet packet) {
        if (failure != null) {
            settle(packet, failure);
        } else {
            ready.add(packet);
            connection.needsAttention();
        }
    }

    boolean hasWork() {
        return !ready.isEmpty() || !fetches.isEmpty() || !waiting.isEmpty();
    }

    void pump() {
        post(false);
        if (refusedAtomic && hasRoomForAnswer()) {
            station.retryRefused();
        }
    }

    void endBatch() {
        if (batching && core != null) {
            batching = false;
            core.endBatches();
        }
    }

    /** Posts nothing more. */
    void stop() {
        core = null;
    }

    /** Fails all but what the core holds. */
    void fail(FabricException cause) {
        stop();
        failure = cause;
        announcements.fail(cause);
        atomics.fail(cause);
        while (!ready.isEmpty()) {
            settle(ready.removeFirst(), cause);
        }
        while (!fetches.isEmpty()) {
            fetches.removeFirst().fail(cause);
        }
        while (!waiting.isEmpty()) {
            waiting.removeFirst().fail(cause);
        }
        if (refusedAtomic) {
            station.agenda.add(station::retryRefused);
        }
    }

    @Override
    public void ended(long ticket, int flags, long length, long tag, long data, @Nullable FabricException error) {
        Object holder = posted.redeem(ticket);
        if (holder instanceof Packet packet) {
            postedBytes -= packet.length;
            settle(packet, error == null ? null : connection.drain(error));
        } else if (holder instanceof Fetch fetch) {
            readEnded(fetch, error);
        } else if (holder instanceof Outbound access) {
            if (error == null) {
                access.complete();
            } else {
                access.fail(error.code() == ErrorCode.PEER_UNREACHABLE ? connection.drain(error) : error);
            }
        }
        if (hasWork()) {
            connection.needsAttention();
        }
    }

    private void post(boolean more) {
        while (core != null && step(core, more)) {
            // Each step has made or posted one thing.
        }
        if (!more) {
            endBatch();
        }
    }

    /** Returns false if nothing can be done now. */
    private boolean step(EndpointDriver to, boolean more) {
        if (!ready.isEmpty()) {
            return postPacket(to, ready.removeFirst(), more);
        }
        if (!fetches.isEmpty()) {
            return postRead(to, fetches.removeFirst(), more);
        }
        Outbound operation = waiting.peekFirst();
        if (operation == null || postedBytes >= WINDOW) {
            return false;
        }
        return switch (operation.kind()) {
            case MESSAGE -> postMessage(to, operation, more);
            case ATOMIC -> postPacket(to, atomics.request(waiting.removeFirst()), more);
            case READ, WRITE -> postAccess(to, waiting.removeFirst(), more);
        };
    }

    private boolean postMessage(EndpointDriver to, Outbound message, boolean more) {
        boolean begun = message.position() > 0;
        Packet packet;
        try {
            packet = packer.pack(waiting, connection.inlet.isStalled());
        } catch (FabricException e) {
            waiting.removeFirst().fail(e);
            if (begun) {
                connection.end(e); // nothing but its end withdraws the segments that have left
            }
            return true;
        }
        return postPacket(to, packet, more);
    }

    private boolean postPacket(EndpointDriver to, Packet packet, boolean more) {
        Header.address(packet, peerIndex);
        int ticket = posted.issue(packet);
        postedBytes += packet.length;
        if (to.send(packet.bytes, 0, packet.length, Endpoint.CONNECTED_PEER, 0, 0, packet.level | hint(more), ticket)) {
            return true;
        }
        postedBytes -= packet.length;
        return putBack(ticket, packet, ready);
    }

    private boolean postRead(EndpointDriver to, Fetch fetch, boolean more) {
        if (fetch.isDone()) {
            return postPacket(to, fetch.finish(), more);
        }
        int ticket = posted.issue(fetch);
        return fetch.read(to, hint(more), ticket) || putBack(ticket, fetch, fetches);
    }

    private boolean postAccess(EndpointDriver to, Outbound access, boolean more) {
        Inbound result = access.result();
        Transfer local = result != null ? result : access;
        int level = access.needsAcknowledgement() ? Flags.DELIVERY_COMPLETE : Flags.INJECT_COMPLETE;
        int flags = result != null ? Flags.READ : Flags.WRITE | access.flags() | level;
        int ticket = posted.issue(access);
        return to.access(
                        requireNonNull(local.buffer()),
                        local.offset(),
                        access.extent(),
                        Endpoint.CONNECTED_PEER,
                        access.address(),
                        access.key(),
                        access.data(),
                        flags | hint(more),
                        ticket)
                || putBack(ticket, access, waiting);
    }

    private <T> boolean putBack(int ticket, T holder, ArrayDeque<T> queue) {
        posted.redeem(ticket);
        queue.addFirst(holder);
        batching = true; // the post that was refused may have been meant to end a batch
        return false;
    }

    private int hint(boolean more) {
        batching = more || hasWork();
        return batching ? Flags.MORE : Flags.NONE;
    }

    private void readEnded(Fetch fetch, @Nullable FabricException error) {
        if (error == null) {
            fetch.readDone();
        } else if (error.code() == ErrorCode.BAD_BUFFER) {
            fetch.spoil(error);
        } else {
            fetch.fail(connection.drain(error));
            if (error.code() == ErrorCode.ACCESS) {
                connection.end(error); // nothing else tells the sender
            }
            return;
        }
        if (failure != null && fetch.isDone()) {
            settle(fetch.finish(), failure);
        } else {
            fetch(fetch);
        }
    }

    /** A receive that has its bytes is complete, whether or not the sender hears of it. */
    private void settle(Packet packet, @Nullable FabricException error) {
        Transfer owner = packet.owner;
        station.packets.give(packet);
        if (error != null && owner instanceof Outbound) {
            owner.fail(error);
        } else if (owner != null) {
            owner.complete();
        }
    }
}
