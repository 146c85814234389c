package dev.weft.tcp;

import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import jdk.net.ExtendedSocketOptions;

/** The options and the state of a connection's socket. */
final class Sockets {
    /** With the system's usual 9 probes, a host that has vanished is given up after about a minute. */
    private static final int KEEP_ALIVE_SECONDS = 6;

    private Sockets() {}

    /**
     * Whether it has been reset or has timed out, however much is unread. A connected socket is ready to connect only
     * with an error pending.
     */
    static boolean hasFailed(SocketChannel socket) {
        try (Selector selector = Selector.open()) {
            socket.register(selector, SelectionKey.OP_CONNECT);
            return selector.selectNow() > 0;
        } catch (IOException _) {
            return false; // this process is out of descriptors, which says nothing of the peer
        }
    }

    static void configure(SocketChannel socket) throws IOException {
        socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
        socket.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
        if (socket.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE)) {
            socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, KEEP_ALIVE_SECONDS);
            socket.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, KEEP_ALIVE_SECONDS);
        }
    }
}
