package dev.weft.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.MessageNumbers;
import java.lang.foreign.MemorySegment;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** An endpoint of any type over a transport. {@link EngineAttributes} says what it can do. */
public final class Engine implements EndpointDriver {
    private final Peers peers;
    private final Dispatcher dispatcher;
    private final Sender sender;
    private final Matcher matcher;
    private final @Nullable SharedReceives shared;
    private final Receiver receiver;
    private final Backlog backlog;
    private final Numbering numbering;
    private final Runnable resume = this::resume;
    private final LongConsumer watch = this::watch;
    private final Transport transport;

    /** Opens the transport with {@code opener}, which is given the sink to deliver to. */
    public Engine(EndpointContext context, Function<Sink, Transport> opener) {
        Object receiving = context.sharing().receive();
        shared = receiving instanceof SharedReceives receives ? receives : null;
        peers = new Peers(context.addresses(), shared == null ? null : shared.peers);
        dispatcher = new Dispatcher(context.scheduler(), this::routeTo);
        sender = new Sender(context, dispatcher);

        matcher = shared == null ? new Matcher(context) : shared.matcher;
        numbering = new Numbering(peers, matcher);
        backlog = new Backlog(context.scheduler(), context.receives(), resume);
        receiver = new Receiver(context, peers, matcher, new Target(context, backlog::await), dispatcher);
        transport =
                receiving instanceof Diversion diversion ? diversion.open(receiver, opener) : opener.apply(receiver);
        matcher.feeders().add(resume);
        if (shared != null) {
            shared.watchers.add(watch);
        }
    }

    @Override
    public Address address() {
        return transport.address();
    }

    @Override
    public MessageNumbers messageNumbers() {
        return numbering;
    }

    @Override
    public boolean send(
            Object buffer, long offset, long length, long peer, long tag, long data, long flags, long context) {
        Peer known = peers.known(peer);
        Route route = known == null || (flags & Sender.UNUSUAL) != 0 ? null : known.route;
        if (route != null
                && route.trySendShort(buffer, offset, length, (int) flags & Sender.ENVELOPE_FLAGS, tag, data)) {
            requireNonNull(known).sent++;
            sender.done(peer, length, tag, data, flags | Flags.SEND, context);
            return true;
        }
        return sender.send(peers.numbered(peer), buffer, offset, length, tag, data, flags, context);
    }

    @Override
    public boolean receive(
            Object buffer, long offset, long length, long source, long tag, long ignore, long flags, long context) {
        Peer from = source == AddressVector.ANY ? null : peers.numbered(source);
        long sourceKey = from == null ? Peer.ANY_KEY : from.key;
        Matcher.Posting posting = matcher.post(buffer, offset, length, sourceKey, tag, ignore, flags, context);
        if (from != null && posting == Matcher.Posting.WAITING) {
            dispatcher.routeTo(from); // only a connection can tell that the peer is gone
        }
        return posting != Matcher.Posting.NO_ROOM;
    }

    @Override
    public boolean fitsArrays() {
        return true;
    }

    @Override
    public boolean cancel(long context) {
        return matcher.cancel(context);
    }

    @Override
    public boolean access(
            Object buffer,
            long offset,
            long length,
            long peer,
            long address,
            long key,
            long data,
            long flags,
            long context) {
        Peer target = peers.numbered(peer);
        Window window = windowOn(target, key, flags);
        if (window == null || !window.access(buffer, offset, length, address, (flags & Flags.READ) != 0)) {
            return sender.access(target, buffer, offset, length, address, key, data, flags, context);
        }
        sender.done(peer, length, 0, 0, flags, context);
        return true;
    }

    @Override
    public boolean atomic(
            AtomicOperation operation,
            AtomicType type,
            int length,
            MemorySegment operands,
            long operandOffset,
            @Nullable MemorySegment compared,
            long comparedOffset,
            @Nullable MemorySegment results,
            long resultOffset,
            long peer,
            long address,
            long key,
            long flags,
            long context) {
        Peer target = peers.numbered(peer);
        Window window = windowOn(target, key, flags);
        if (window == null
                || !window.atomic(
                        operation,
                        type,
                        length,
                        operands,
                        operandOffset,
                        compared,
                        comparedOffset,
                        results,
                        resultOffset,
                        address)) {
            return sender.atomic(
                    target,
                    operation,
                    type,
                    length,
                    operands,
                    operandOffset,
                    compared,
                    comparedOffset,
                    results,
                    resultOffset,
                    address,
                    key,
                    flags,
                    context);
        }
        sender.done(peer, length, 0, 0, flags, context);
        return true;
    }

    @Override
    public void endBatches() {
        dispatcher.flush();
    }

    @Override
    public void setMembership(Address group, boolean member) {
        transport.setMembership(group, member);
    }

    @Override
    public void forget(long number, boolean disconnect) {
        for (Peer peer : peers.forget(number)) {
            transport.distrust(peer);
            if (disconnect) {
                FabricException cause = new FabricException(
                        ErrorCode.CANCELLED, "the connection with " + peer + " was ended from this side");
                dispatcher.flush();
                dispatcher.cancel(peer, cause);
                transport.disconnect(peer, cause);
                receiver.lost(peer, cause);
            }
        }
    }

    @Override
    public boolean isIdle() {
        return sender.isIdle() && matcher.isIdle() && !transport.hasUnsent();
    }

    @Override
    public boolean hasUnsentInjects() {
        return sender.hasUnsentInjects() || transport.hasUnsent();
    }

    @Override
    public void close(FabricException cause) {
        matcher.feeders().remove(resume);
        backlog.close();
        dispatcher.close(cause);
        try {
            transport.close(cause);
        } finally {
            if (shared == null) {
                matcher.exhaust(cause);
            } else {
                shared.watchers.remove(watch);
            }
        }
    }

    /** With nothing earlier outstanding, an access that ends within its call overtakes only messages that have completed. */
    private static @Nullable Window windowOn(Peer peer, long key, long flags) {
        Route route = peer.route;
        return route == null || peer.outstanding != 0 || (flags & (Flags.DATA | Flags.FENCE)) != 0
                ? null
                : route.enter(key);
    }

    private void resume() {
        transport.resume();
    }

    private void watch(long peer) {
        dispatcher.routeTo(peers.numbered(peer));
    }

    private Route routeTo(Peer peer) {
        return transport.routeTo(peer);
    }
}
