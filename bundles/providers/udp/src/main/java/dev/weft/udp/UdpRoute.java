package dev.weft.udp;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Outbound;
import dev.weft.engine.Route;
import dev.weft.engine.net.SocketAddresses;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;

/** The way to one address. */
final class UdpRoute implements Route {
    final InetSocketAddress address;
    final MemorySegment name;

    /** False once the system has refused to cut a run into datagrams on the way there. */
    boolean takesRuns = true;

    /** Its host has answered a datagram with "port unreachable", and no operation has reported that yet. */
    boolean refused;

    private final Outbox outbox;
    private boolean corked;

    UdpRoute(InetSocketAddress address, Outbox outbox) {
        this.address = address;
        this.outbox = outbox;
        name = UdpFragment.nameOf(address);
    }

    @Override
    public boolean trySend(Object buffer, long offset, long length, int flags, long tag, long data) {
        return outbox.trySend(this, buffer, offset, (int) length);
    }

    @Override
    public void send(Outbound message) {
        if (refused && message.needsAcknowledgement()) {
            refused = false;
            message.fail(unreachable("its host says that nobody listens there"));
        } else {
            outbox.send(this, message);
        }
    }

    @Override
    public void cork() {
        corked = true;
    }

    @Override
    public void uncork() {
        corked = false;
        outbox.flush();
    }

    boolean isCorked() {
        return corked;
    }

    FabricException unreachable(String reason) {
        return new FabricException(
                ErrorCode.PEER_UNREACHABLE, "cannot send to " + SocketAddresses.format(address) + ": " + reason);
    }
}
