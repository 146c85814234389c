package dev.weft.engine;

import dev.weft.api.Address;
import dev.weft.api.AddressFormat;
import dev.weft.api.AddressVector;
import dev.weft.api.Attributes;
import dev.weft.api.Capability;
import dev.weft.api.ContextAttributes;
import dev.weft.api.EndpointType;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Limit;
import dev.weft.api.Limits;
import dev.weft.api.MessageOrder;
import dev.weft.api.OperationFlag;
import dev.weft.api.Progress;
import dev.weft.api.ResourceManagement;
import dev.weft.api.Threading;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** A reliable-datagram endpoint over a transport. */
public final class Engine implements EndpointDriver {
    private static final Limits LIMITS = Limits.NONE
            .with(Limit.INJECT_SIZE, 4096)
            .with(Limit.SENDS_PER_PEER, 1024)
            .with(Limit.RECEIVES, 65_536)
            .with(Limit.UNEXPECTED_BYTES, Long.MAX_VALUE)
            .with(Limit.MESSAGE_SIZE, Long.MAX_VALUE)
            .with(Limit.DATA_SIZE, Long.BYTES)
            .with(Limit.PROTOCOL_VERSION, 1)
            .with(Limit.TRANSMIT_VECTORS, 1)
            .with(Limit.RECEIVE_VECTORS, 1)
            .with(Limit.TRANSMIT_CONTEXTS, 1)
            .with(Limit.RECEIVE_CONTEXTS, 1)
            .with(Limit.MOST_TRANSMIT_CONTEXTS, 1)
            .with(Limit.MOST_RECEIVE_CONTEXTS, 1);

    private static final ContextAttributes CONTEXT = ContextAttributes.NONE
            .withOperationFlags(Set.of(OperationFlag.COMPLETION))
            .withMessageOrder(Set.of(MessageOrder.SEND_AFTER_SEND));

    private final Peers peers;
    private final Sender sender;
    private final Receiver receiver;
    private final Transport transport;

    /** Opens the transport with {@code opener}, which is given the sink to deliver to. */
    public Engine(EndpointContext context, Function<Sink, Transport> opener) {
        peers = new Peers(context.addresses());
        sender = new Sender(context.sends(), context.offer().limits().sendsPerPeer());
        receiver = new Receiver(peers, context.receives(), context.offer().limits(), this::resume);
        transport = opener.apply(receiver);
    }

    /** Describes an endpoint of this class, for a transport that reaches the given kinds of peer. */
    public static Attributes attributes(String protocol, AddressFormat format, Capability... reach) {
        Set<Capability> capabilities = EnumSet.of(
                Capability.MESSAGE,
                Capability.TAGGED,
                Capability.SEND,
                Capability.RECEIVE,
                Capability.UNKNOWN_SOURCE,
                Capability.DIRECTED_RECEIVE,
                Capability.SOURCE,
                Capability.REMOTE_DATA);
        capabilities.addAll(List.of(reach));
        return Attributes.builder()
                .capabilities(capabilities)
                .addressFormat(format)
                .endpointType(EndpointType.RELIABLE_DATAGRAM)
                .protocol(protocol)
                .threading(Threading.SAFE)
                .progress(Progress.AUTOMATIC)
                .resourceManagement(ResourceManagement.ENABLED)
                .transmit(CONTEXT.withOperationFlags(Set.of(OperationFlag.COMPLETION, OperationFlag.INJECT_COMPLETE)))
                .receive(CONTEXT)
                .limits(LIMITS)
                .build();
    }

    @Override
    public Address address() {
        return transport.address();
    }

    @Override
    public boolean send(
            Object buffer, long offset, long length, long peer, long tag, long data, int flags, long context) {
        Peer known = peers.known(peer);
        Route route = known == null ? null : known.route;
        if (route != null && route.trySendShort(buffer, offset, length, flags & Sender.ENVELOPE_FLAGS, tag, data)) {
            sender.left(peer, length, tag, data, flags, context);
            return true;
        }
        return sendAny(buffer, offset, length, peer, tag, data, flags, context);
    }

    private boolean sendAny(
            Object buffer, long offset, long length, long peer, long tag, long data, int flags, long context) {
        Peer destination = peers.numbered(peer);
        return sender.send(routeTo(destination), destination, buffer, offset, length, tag, data, flags, context);
    }

    @Override
    public boolean receive(
            Object buffer, long offset, long length, long source, long tag, long ignore, int flags, long context) {
        Peer from = source == AddressVector.ANY ? null : peers.numbered(source);
        long sourceKey = from == null ? Peer.ANY_KEY : from.key;
        Receiver.Posting posting = receiver.post(buffer, offset, length, sourceKey, tag, ignore, flags, context);
        if (from != null && posting == Receiver.Posting.WAITING) {
            routeTo(from); // only a connection can tell that the peer is gone
        }

        return posting != Receiver.Posting.NO_ROOM;
    }

    @Override
    public boolean cancel(long context) {
        return receiver.cancel(context);
    }

    @Override
    public void forget(long number, boolean disconnect) {
        Peer peer = peers.forget(number);
        if (disconnect) {
            FabricException cause =
                    new FabricException(ErrorCode.CANCELLED, peer + " was removed from the address vector");
            transport.disconnect(peer, cause);
            receiver.lost(peer, cause);
        }
    }

    @Override
    public boolean isIdle() {
        return sender.isIdle() && receiver.isIdle();
    }

    @Override
    public boolean hasUnsentInjects() {
        return sender.hasUnsentInjects();
    }

    @Override
    public void close(FabricException cause) {
        transport.close(cause);
        receiver.close(cause);
    }

    private void resume() {
        transport.resume();
    }

    private Route routeTo(Peer peer) {
        Route route = peer.route;
        if (route == null) {
            route = transport.routeTo(peer);
            peer.route = route;
        }
        return route;
    }
}
