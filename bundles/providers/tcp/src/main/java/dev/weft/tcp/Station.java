package dev.weft.tcp;

import dev.weft.engine.Sink;
import dev.weft.spi.Scheduler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.time.Duration;

/**
 * What all the connections of one endpoint work with.
 *
 * @param patience the ticks that a handshake may take. They pass only while this side makes progress, so a side that
 *     computes does not blame its peer.
 */
record Station(InetSocketAddress local, Sink sink, Scheduler scheduler, SocketViews views, long patience) {
    static final String PATIENCE_PROPERTY = "weft.tcp.connectTimeoutSeconds";

    static long configuredPatience() {
        String seconds = System.getProperty(PATIENCE_PROPERTY, "30").strip();
        if (!seconds.matches("0*[1-9]\\d{0,8}")) {
            throw new IllegalArgumentException(
                    PATIENCE_PROPERTY + " must be a whole number from 1 to 999999999, not '" + seconds + "'");
        }
        return Duration.ofSeconds(Long.parseLong(seconds)).dividedBy(Scheduler.TICK);
    }

    /** Starts connecting from the endpoint's own IP address, by which the peer will know it. */
    SocketChannel dial(InetSocketAddress remote) throws IOException {
        if (!TcpAddresses.familyOf(remote).equals(TcpAddresses.familyOf(local))) {
            throw new IOException("one address is IPv4 and the other IPv6");
        }
        SocketChannel socket = SocketChannel.open(TcpAddresses.familyOf(local));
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
