package dev.weft.engine;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.spi.CompletionSink;
import dev.weft.spi.EndpointContext;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Accepts sends, reads, writes and atomics, and reports how they ended. */
final class Sender {
    static final int ENVELOPE_FLAGS = Flags.TAGGED | Flags.DATA;
    static final int ACKNOWLEDGED = Flags.TRANSMIT_COMPLETE | Flags.DELIVERY_COMPLETE;

    /** With none of these, an operation may take the shortest way. */
    static final int UNUSUAL = ACKNOWLEDGED | Flags.MORE | Flags.FENCE;

    private static final int UNREPORTED = UNUSUAL | Flags.INJECT_COMPLETE;

    private final CompletionSink completions;
    private final Dispatcher dispatcher;
    private final SharedTransmits places;
    private final ArrayDeque<Operation> idle = new ArrayDeque<>();
    private final int sendsPerPeer;
    private int outstanding;
    private int unsentInjects;

    Sender(EndpointContext context, Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
        completions = context.sends();
        sendsPerPeer = context.offer().limits().sendsPerPeer();
        places = context.sharing().transmit() instanceof SharedTransmits shared
                ? shared
                : new SharedTransmits(Integer.MAX_VALUE);
    }

    boolean send(Peer peer, Object buffer, long offset, long length, long tag, long data, long flags, long context) {
        Route route = dispatcher.begin(peer, flags);
        int envelope = (int) flags & ENVELOPE_FLAGS;
        boolean accepted = route != null
                && (flags & ACKNOWLEDGED) == 0
                && (route.trySendShort(buffer, offset, length, envelope, tag, data)
                        || route.trySend(buffer, offset, length, envelope, tag, data));
        if (accepted) {
            done(peer.number, length, tag, data, flags | Flags.SEND, context);
        } else if (hasRoom(peer)) {
            Operation send = next();
            send.carry(buffer, offset, length, tag, data, flags | Flags.SEND);
            accepted = submit(send, route, peer, 0, 0, context);
        }
        peer.sent += accepted ? 1 : 0;
        dispatcher.end(peer, flags);
        return accepted;
    }

    boolean access(
            Peer peer,
            Object buffer,
            long offset,
            long length,
            long address,
            long key,
            long data,
            long flags,
            long context) {
        if (!hasRoom(peer)) {
            return false;
        }
        Operation access = next();
        boolean reads = (flags & Flags.READ) != 0;
        access.carry(buffer, offset, reads ? 0 : length, 0, data, flags);
        if (reads) {
            access.expect(buffer, offset, length);
        }
        return submitRemote(access, peer, address, key, context);
    }

    boolean atomic(
            Peer peer,
            AtomicOperation operation,
            AtomicType type,
            int length,
            MemorySegment operands,
            long operandOffset,
            @Nullable MemorySegment compared,
            long comparedOffset,
            @Nullable MemorySegment results,
            long resultOffset,
            long address,
            long key,
            long flags,
            long context) {
        if (!hasRoom(peer)) {
            return false;
        }
        Operation atomic = next();
        atomic.carry(operation, type, length, operands, operandOffset, compared, comparedOffset, flags);
        if (results != null) {
            atomic.expect(results, resultOffset, length);
        }
        return submitRemote(atomic, peer, address, key, context);
    }

    /** Ends an operation that succeeded. */
    void done(long peer, long length, long tag, long data, long flags, long context) {
        if ((flags & (Flags.INJECT | Flags.COMPLETION)) != Flags.INJECT) {
            completions.add(context, flags & ~UNREPORTED, length, tag, data, peer);
        }
    }

    void ended(Operation operation, @Nullable FabricException error) {
        Peer peer = operation.peer();
        long flags = operation.posted();
        if (error == null) {
            done(peer.number, operation.extent(), operation.tag(), operation.data(), flags, operation.context());
        } else {
            if ((flags & Flags.SEND) != 0) {
                peer.sent = Peer.UNCOUNTED;
            }
            completions.add(
                    operation.context(),
                    flags & ~UNREPORTED,
                    0,
                    operation.tag(),
                    operation.data(),
                    peer.number,
                    0,
                    operation.extent(),
                    null,
                    error);
        }
        count(peer, flags, -1);
        idle.push(operation);
        dispatcher.ended(peer);
    }

    boolean isIdle() {
        return outstanding == 0;
    }

    boolean hasUnsentInjects() {
        return unsentInjects > 0;
    }

    private boolean hasRoom(Peer peer) {
        return peer.outstanding < sendsPerPeer && places.free > 0;
    }

    /** It stays among the idle until it is submitted, since copying a buffer into it may throw. */
    private Operation next() {
        if (idle.isEmpty()) {
            idle.push(new Operation(this));
        }
        return idle.getFirst();
    }

    private boolean submitRemote(Operation operation, Peer peer, long address, long key, long context) {
        long flags = operation.posted();
        submit(operation, dispatcher.begin(peer, flags), peer, address, key, context);
        dispatcher.end(peer, flags);
        return true;
    }

    private boolean submit(
            Operation operation, @Nullable Route route, Peer peer, long address, long key, long context) {
        idle.removeFirstOccurrence(operation);
        operation.aim(peer, address, key, context);
        count(peer, operation.posted(), 1);
        if (route != null) {
            route.send(operation);
        } else {
            dispatcher.hold(operation);
        }
        return true;
    }

    private void count(Peer peer, long flags, int change) {
        peer.outstanding += change;
        outstanding += change;
        places.free -= change;
        unsentInjects += (flags & Flags.INJECT) != 0 ? change : 0;
    }
}
