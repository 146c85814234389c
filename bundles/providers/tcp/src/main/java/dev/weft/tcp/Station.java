package dev.weft.tcp;

import dev.weft.engine.Sink;
import dev.weft.spi.Scheduler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.time.Duration;

/** What all the connections of one endpoint work with. */
record Station(InetSocketAddress local, Sink sink, Scheduler scheduler, SocketViews views) {
    /** The system property that says how long a handshake may take. */
    static final String PATIENCE_PROPERTY = "weft.tcp.connectTimeoutSeconds";

    /** In ticks, which pass only while this side makes progress: a side that computes does not blame its peer. */
    static long patience() {
        return Duration.ofSeconds(Long.getLong(PATIENCE_PROPERTY, 30)).dividedBy(Scheduler.TICK);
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
