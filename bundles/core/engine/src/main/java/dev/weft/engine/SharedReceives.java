package dev.weft.engine;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.FabricException;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/** The driver of a shared receive context: a matcher that the transports of several endpoints feed. */
public final class SharedReceives implements EndpointDriver {
    final Peers peers;
    final Matcher matcher;

    /** Each has one endpoint connect to a peer, since only a connection can tell that the peer is gone. */
    final List<LongConsumer> watchers = new ArrayList<>();

    public SharedReceives(EndpointContext context) {
        peers = new Peers(context.addresses(), null);
        matcher = new Matcher(context);
    }

    @Override
    public Address address() {
        return new Address("");
    }

    @Override
    public boolean receive(
            Object buffer, long offset, long length, long source, long tag, long ignore, long flags, long context) {
        long sourceKey = source == AddressVector.ANY ? Peer.ANY_KEY : peers.numbered(source).key;
        Matcher.Posting posting = matcher.post(buffer, offset, length, sourceKey, tag, ignore, flags, context);
        if (source != AddressVector.ANY && posting == Matcher.Posting.WAITING && !watchers.isEmpty()) {
            watchers.getFirst().accept(source);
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
    public void forget(long peer, boolean disconnect) {
        peers.forget(peer);
    }

    @Override
    public boolean isIdle() {
        return matcher.isIdle();
    }

    @Override
    public void close(FabricException cause) {
        matcher.exhaust(cause);
    }
}
