package dev.weft.udp;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;

/** A socket on the JDK alone: one datagram for each system call. */
sealed class UdpSocket permits BatchingSocket {
    /** Larger than any datagram, and than any run of them that the kernel joins. */
    static final int BUFFER_SIZE = 1 << 16;

    final DatagramChannel channel;
    final Inbox inbox;

    UdpSocket(DatagramChannel channel, Inbox inbox) {
        this.channel = channel;
        this.inbox = inbox;
    }

    /**
     * Sends the first datagrams of a batch, and returns how many bytes that was, or -1 if the system has no room now.
     *
     * @throws IOException if they cannot be sent at all
     */
    int send(Batch batch, UdpRoute route) throws IOException {
        ByteBuffer datagram = batch.firstDatagram();
        int length = datagram.remaining();
        return channel.send(datagram, route.address) == length ? length : -1;
    }

    /** Reads once, and returns how many datagrams that gave to the inbox. */
    int receive() throws IOException {
        ByteBuffer bytes = inbox.bytes.clear();
        if (!(channel.receive(bytes) instanceof InetSocketAddress source)) {
            return 0;
        }
        return inbox.deliver(inbox.sources.at(source), bytes.position(), bytes.position());
    }
}
