package dev.weft.tcp;

import dev.weft.spi.Closing;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** Finds out, over a few ticks, whether a peer still listens, by connecting and hanging up. */
final class Probe {
    private static final int TICKS_BETWEEN = 10;

    private final Station station;
    private final InetSocketAddress remote;
    private @Nullable SocketChannel socket;
    private int ticks;

    Probe(Station station, InetSocketAddress remote) {
        this.station = station;
        this.remote = remote;
    }

    /** Call this at each tick. */
    boolean findsPeerGone() {
        try {
            if (++ticks >= TICKS_BETWEEN) {
                close();
                socket = station.dial(remote);
            }
            if (socket != null && socket.finishConnect()) {
                close();
            }
            return false;
        } catch (IOException e) {
            close();
            return e instanceof ConnectException;
        }
    }

    void close() {
        Closing.quietly(socket);
        socket = null;
        ticks = 0;
    }
}
