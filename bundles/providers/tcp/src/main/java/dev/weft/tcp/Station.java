package dev.weft.tcp;

import dev.weft.engine.Sink;
import dev.weft.engine.net.SocketAddresses;
import dev.weft.spi.Scheduler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;

/**
 * What all the connections of one endpoint work with.
 *
 * @param patience the ticks that a handshake may take. They pass only while this side makes progress, so a side that
 *     computes does not blame its peer.
 */
record Station(InetSocketAddress local, Sink sink, Scheduler scheduler, SocketViews views, long patience) {

    /** Starts connecting from the endpoint's own IP address, by which the peer will know it. */
    SocketChannel dial(InetSocketAddress remote) throws IOException {
        if (!SocketAddresses.familyOf(remote).equals(SocketAddresses.familyOf(local))) {
            throw new IOException("one address is IPv4 and the other IPv6");
        }
        SocketChannel socket = SocketChannel.open(SocketAddresses.familyOf(local));
        try {
            socket.configureBlocking(false);
            socket.bind(new InetSocketAddress(local.getAddress(), 0)).connect(remote);
            return socket;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }
}
