package dev.weft.tcp;

import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.concurrent.ThreadLocalRandom;

/** The ports that an endpoint may listen on when its program names none. From 0 to 0 leaves the choice to the system. */
record PortRange(int low, int high) {
    /** Starts at a random port, so that processes that start together seldom try the same ones. */
    void bind(ServerSocketChannel server, InetSocketAddress local, int backlog) throws IOException {
        if (local.getPort() != 0 || high == 0) {
            server.bind(local, backlog);
            return;
        }
        int count = high - low + 1;
        int first = ThreadLocalRandom.current().nextInt(count);
        for (int tried = 1; ; tried++) {
            try {
                server.bind(new InetSocketAddress(local.getAddress(), low + (first + tried) % count), backlog);
                return;
            } catch (BindException e) {
                if (tried == count) {
                    throw new BindException("no port from " + low + " to " + high + " is free: " + e.getMessage());
                }
            }
        }
    }
}
