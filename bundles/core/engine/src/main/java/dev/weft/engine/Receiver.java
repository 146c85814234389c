package dev.weft.engine;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.EndpointType;
import dev.weft.api.FabricException;
import dev.weft.spi.CompletionSink;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.Incident;
import org.jspecify.annotations.Nullable;

/** An endpoint's sink. Its matcher may be that of a shared receive context. */
final class Receiver implements Sink {
    private final Peers peers;
    private final Matcher matcher;
    private final PostedReceives posted;
    private final CompletionSink completions;
    private final CompletionSink incidents;
    private final Target target;
    private final Dispatcher dispatcher;
    private final boolean connected;

    Receiver(EndpointContext context, Peers peers, Matcher matcher, Target target, Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
        this.peers = peers;
        this.matcher = matcher;
        this.target = target;
        connected = context.offer().endpointType() == EndpointType.CONNECTED;
        incidents = context.sends();
        posted = matcher.posted;
        completions = matcher.completions;
    }

    @Override
    public Peer peer(Address address) {
        return peers.at(address);
    }

    @Override
    public boolean deliver(Peer source, int flags, long tag, long data, Slab bytes, int offset, int length) {
        Receive receive = posted.take(source, flags, tag);
        if (receive == null || source.number == AddressVector.UNKNOWN || !receive.tryFill(bytes, offset, length)) {
            Inbound message = matcher.place(receive, source, flags, tag, data, length);
            if (message != null) {
                message.completeFrom(bytes, offset);
            }
            return message != null;
        }
        matcher.reportedNumber = ++source.arrived;
        completions.add(receive.context, Matcher.reportedFlags(receive, flags), length, tag, data, source.number);
        posted.release(receive);
        return true;
    }

    @Override
    public @Nullable Inbound begin(Peer source, int flags, long tag, long data, long length) {
        return matcher.place(posted.take(source, flags, tag), source, flags, tag, data, length);
    }

    @Override
    public boolean announce(Peer source, int flags, long tag, long data, long length, Announcement announcement) {
        return matcher.announce(source, flags, tag, data, length, announcement);
    }

    @Override
    public Target target() {
        return target;
    }

    @Override
    public void notice(Incident incident, Peer peer, long amount) {
        incidents.notice(incident, peer.number, amount);
    }

    @Override
    public void lost(Peer peer, FabricException cause) {
        peer.route = null;
        peer.carrier = null;
        peer.sent = Peer.UNCOUNTED;
        peer.arrived = Peer.UNCOUNTED;
        dispatcher.cancel(peer, cause); // or it would go on a new connection, without what it was to follow
        matcher.lost(peer, cause);
        if (connected) {
            matcher.exhaust(cause);
        }
    }
}
