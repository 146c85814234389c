package dev.weft.libfabric;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.api.Guarantee;
import dev.weft.engine.Inbound;
import dev.weft.engine.Outbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Route;
import dev.weft.engine.Sink;
import dev.weft.engine.Slab;
import dev.weft.engine.Transfer;
import dev.weft.engine.Transport;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.Scheduler;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The sending half of an endpoint, under the engine, which counts operations and keeps fences. */
final class Transmits implements Transport {
    static final int LONGEST_INJECT = 4096;

    private final Port port;
    private final Info info;
    private final Posts posts;
    private final Directory directory;
    private final Receives receives;
    private final Scheduler scheduler;
    private final Sink sink;
    private final Address address;
    private final long patience;
    private final long usualLevel;

    /** The shortest operation whose delivery the library can report. */
    private final long leastDelivered;

    private final Map<Peer, Lane> lanes = new HashMap<>();
    private final ArrayDeque<Lane> blocked = new ArrayDeque<>();

    /** The longest message to inject, or -1. Elsewhere than in shared memory, an inject may still be here afterwards. */
    private final long injectSize;

    private final Slab injected;
    private final long injectedAddress;
    /** Peers in shared memory that were seen to die. Their files stay, so nothing else tells. */
    private final Set<Address> dead = new HashSet<>();

    private int started;

    /** How much of the library's room operations with dead peers hold, for good. */
    private long lostRoom;

    /** False until a connected endpoint has its connection. */
    private boolean open;

    private @Nullable FabricException closure;

    Transmits(EndpointContext context, Port port, Directory directory, Receives receives, Sink sink, Address address) {
        this.port = port;
        this.directory = directory;
        this.receives = receives;
        this.sink = sink;
        this.address = address;
        info = port.info;
        posts = new Posts(port);
        usualLevel = Defects.levelOfLeaving(info);
        leastDelivered =
                info.type() == Fi.EP_DGRAM ? Long.MAX_VALUE : context.offer().keeps(Guarantee.EMPTY_DELIVERIES) ? 0 : 1;
        scheduler = context.scheduler();
        patience =
                Duration.ofSeconds(context.settings().get(Parameters.TIMEOUT)).dividedBy(Scheduler.TICK);
        injectSize = info.sharesMemory() ? Math.min(info.injectSize(), LONGEST_INJECT) : -1;
        injected = new Slab(Arena.ofAuto().allocate(Math.max(0, injectSize), Long.BYTES));
        injectedAddress = injected.segment().address();
        open = info.type() != Fi.EP_MSG;
    }

    @Override
    public Address address() {
        return address;
    }

    @Override
    public Route routeTo(Peer peer) {
        return lanes.computeIfAbsent(peer, this::newLane);
    }

    @Override
    public void disconnect(Peer peer, FabricException cause) {
        Lane lane = lanes.get(peer);
        if (lane != null) {
            lose(lane, cause);
        }
    }

    @Override
    public void resume() {}

    @Override
    public void close(FabricException cause) {
        closure = cause;
        port.works.in(Work.State.TRANSMITTING).forEach(work -> orphan(work, cause));
        for (Lane lane : List.copyOf(lanes.values())) {
            lane.end(cause);
            sink.lost(lane.peer, cause);
        }
        lanes.clear();
        blocked.clear();
    }

    void connected() {
        open = true;
    }

    boolean isBusy() {
        return started > 0 || !blocked.isEmpty();
    }

    /** No more are started than the completion queue has room for. */
    boolean mayStart() {
        return open && (started + lostRoom < info.transmits() || isJammed());
    }

    void retryLater(Lane lane) {
        blocked.add(lane);
        scheduler.requestProgress();
    }

    /** @param drained whether the library has no more completions */
    int retry(boolean drained) {
        int work = 0;
        for (int left = blocked.size(); left > 0 && !blocked.isEmpty(); left--) {
            Lane lane = blocked.removeFirst();
            FabricException failure = lane.failure();
            if (failure != null) {
                if (drained || lane.started == 0 || ++lane.pollsAfterFailure > info.transmits()) {
                    lose(lane, failure);
                } else {
                    blocked.add(lane);
                }
                work++;
            } else {
                work += lane.advance();
                if (lane.isBlocked()) {
                    blocked.add(lane);
                }
            }
        }
        return work;
    }

    /** A lane that has failed is ended by the next {@link #retry}, after what its peer sent has been read. */
    void tick() {
        for (Lane lane : lanes.values()) {
            lane.tick(!mayStart(), patience);
            if (lane.failure() != null && !lane.isBlocked()) {
                blocked.add(lane);
            }
        }
    }

    boolean inject(Object buffer, long offset, long length, long peer, int flags, long tag, long data) {
        if (length > injectSize) {
            return false;
        }
        injected.write(0, buffer, offset, (int) length);
        return posts.inject(injectedAddress, length, peer, flags, tag, data) == 0;
    }

    boolean canInject(Outbound operation) {
        return operation.length() <= injectSize
                && operation.kind() == Outbound.Kind.MESSAGE
                && !operation.needsAcknowledgement();
    }

    boolean inject(Outbound send, long peer) {
        send.read(injected, 0, (int) send.length());
        send.seek(0);
        return isTaken(posts.inject(injectedAddress, send.length(), peer, send.flags(), send.tag(), send.data()));
    }

    /** Gives an operation memory that the library may use, with its bytes. */
    Work stage(Outbound operation) {
        if (isJammed()) {
            throw jam();
        }
        Work work = port.works.take();
        try {
            Inbound result = operation.result();
            boolean atomic = operation.kind() == Outbound.Kind.ATOMIC;
            Transfer local = result == null ? operation : result;
            if (atomic || !work.useInPlace(local.buffer(), local.offset(), local.length())) {
                int prefix = prefixOf(operation);
                work.stage(atomic ? 3 * operation.extent() : prefix + operation.extent());
                FabricException failure = work.fill(prefix, operation.buffer(), operation.offset(), operation.length());
                if (failure != null) {
                    throw failure;
                }
            }
            return work;
        } catch (FabricException e) {
            discard(work);
            throw e;
        }
    }

    /** Returns false if the library has no room. If it refuses for good, the work is discarded. */
    boolean start(Work work, Outbound operation, Lane lane) {
        long flags = Fi.COMPLETION
                | ((operation.flags() & Flags.DATA) != 0 ? Fi.REMOTE_CQ_DATA : 0)
                | (operation.needsAcknowledgement() && operation.extent() >= leastDelivered
                        ? Fi.DELIVERY_COMPLETE
                        : usualLevel);
        long result = switch (operation.kind()) {
            case MESSAGE -> posts.send(work, operation, info.prefix() + operation.length(), lane.index, flags);
            case READ, WRITE -> posts.access(work, operation, lane.index, flags);
            case ATOMIC -> posts.atomic(work, operation, lane.index, flags);
        };
        if (result == 0) {
            work.state = Work.State.TRANSMITTING;
            work.outbound = operation;
            work.lane = lane;
            started++;
            lane.started++;
            scheduler.requestProgress();
        } else if (result != -Fi.EAGAIN) {
            discard(work);
            throw port.library.failure((int) result, "cannot start an operation with " + lane.peer);
        }
        return result == 0;
    }

    void discard(Work work) {
        if (closure == null) {
            port.works.give(work);
        }
    }

    void completed(Work work) {
        Outbound operation = requireNonNull(work.outbound);
        Inbound result = operation.result();
        FabricException failure = null;
        if (result != null) {
            int at = operation.kind() == Outbound.Kind.ATOMIC ? 2 * (int) operation.extent() : 0;
            failure = work.empty(at, requireNonNull(result.buffer()), result.offset(), result.length());
        }
        end(work, failure);
    }

    void failed(Work work, int error) {
        Lane lane = requireNonNull(work.lane);
        boolean isMessage = requireNonNull(work.outbound).kind() == Outbound.Kind.MESSAGE;
        // Some providers tell the sender of a receive that was too short, or have no code of its own for a wrong key.
        if (error == Fi.ETRUNC && isMessage) {
            end(work, null);
            return;
        }
        FabricException failure = port.library.failure(
                !isMessage && error == Fi.EINVAL ? Fi.EACCES : Defects.errorOfTransmit(info, error),
                "an operation with " + lane.peer + " failed");
        end(work, failure);
        if (failure.code() == ErrorCode.PEER_UNREACHABLE
                && info.type() == Fi.EP_RDM
                && Scalable.contextOf(lane.peer.address()) == 0) {
            receives.lost(lane.source, failure);
        }
    }

    private void end(Work work, @Nullable FabricException failure) {
        Outbound operation = requireNonNull(work.outbound);
        requireNonNull(work.lane).started--;
        port.works.give(work);
        started--;
        if (failure == null) {
            operation.complete();
        } else {
            operation.fail(failure);
        }
    }

    private void lose(Lane lane, FabricException cause) {
        if (closure == null) {
            // One that is in the program's own memory ends only when the library lets go of it.
            List<Work> orphans = port.works.in(Work.State.TRANSMITTING).stream()
                    .filter(work -> lane.equals(work.lane) && !work.isInPlace())
                    .toList();
            orphans.forEach(work -> orphan(work, cause));
            receives.lost(lane.source, cause);
            if (lane.hasDied()) {
                bury(lane.peer.address(), orphans.size());
            }
        }
        lane.end(cause);
        if (lanes.remove(lane.peer, lane)) {
            sink.lost(lane.peer, cause);
        }
    }

    /** shm 1.x ends its operations in order, so one that never ends holds up all. */
    private void bury(Address peer, int operations) {
        dead.add(peer);
        lostRoom += operations > 0 && info.isOfFirstVersion() ? info.transmits() : operations;
        if (isJammed()) {
            port.works.in(Work.State.TRANSMITTING).forEach(work -> orphan(work, jam()));
        }
    }

    private boolean isJammed() {
        return lostRoom >= info.transmits();
    }

    private static FabricException jam() {
        return new FabricException(
                ErrorCode.IO,
                "a peer died during a send, after which libfabric's shm ends no long or acknowledged one; open a new endpoint");
    }

    private void orphan(Work work, FabricException cause) {
        Outbound operation = requireNonNull(work.outbound);
        work.state = Work.State.ORPHANED;
        work.outbound = null;
        started--;
        operation.fail(cause);
    }

    private Lane newLane(Peer peer) {
        try {
            if (closure != null) {
                throw closure;
            } else if (dead.contains(peer.address()) || Neighbours.hasClosed(peer.address())) {
                throw Directory.unreachable(peer.address(), "it has closed, or was never there");
            }
            long source = directory.indexOf(Scalable.endpointOf(peer.address()));
            return new Lane(this, peer, directory.destinationOf(peer), source, null);
        } catch (FabricException e) {
            return new Lane(this, peer, Directory.ANY, Directory.ANY, e);
        }
    }

    private int prefixOf(Outbound operation) {
        return operation.kind() == Outbound.Kind.MESSAGE ? info.prefix() : 0;
    }

    private boolean isTaken(long result) {
        if (result != 0 && result != -Fi.EAGAIN) {
            throw port.library.failure((int) result, "cannot send");
        }
        return result == 0;
    }
}
