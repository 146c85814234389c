package dev.weft.engine;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.Capability;
import dev.weft.api.EndpointType;
import dev.weft.api.FabricException;
import dev.weft.api.Hints;
import dev.weft.api.Limits;
import dev.weft.api.Offer;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A reliable-datagram endpoint over a transport. */
public final class Engine implements EndpointDriver {
    static final int SENDS_PER_PEER = 1024;

    private static final int INJECT_SIZE = 4096;
    private static final int RECEIVES = 65_536;

    private final Peers peers;
    private final Sender sender;
    private final Receiver receiver;
    private final Transport transport;

    /** Opens the transport with {@code opener}, which is given the sink to deliver to. */
    public Engine(EndpointContext context, Function<Sink, Transport> opener) {
        peers = new Peers(context.addresses());
        sender = new Sender(context.sends());
        receiver = new Receiver(peers, context.receives(), context.offer().limits(), this::resume);
        transport = opener.apply(receiver);
    }

    /** Describes an endpoint of this class, for a transport that reaches the given kinds of peer. */
    public static Offer offer(
            String provider, String domain, @Nullable Address local, Hints hints, Capability... reach) {
        Set<Capability> capabilities = EnumSet.of(
                Capability.MESSAGE,
                Capability.TAGGED,
                Capability.DIRECTED_RECEIVE,
                Capability.SOURCE,
                Capability.REMOTE_DATA);
        capabilities.addAll(List.of(reach));
        return new Offer(
                provider,
                domain,
                EndpointType.RELIABLE_DATAGRAM,
                capabilities,
                hints.threading(),
                hints.progress(),
                local,
                new Limits(INJECT_SIZE, SENDS_PER_PEER, RECEIVES, hints.unexpectedBytes()));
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
