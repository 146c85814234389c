package dev.weft.udp;

import dev.weft.engine.Peer;
import dev.weft.engine.Slab;
import dev.weft.engine.net.RawSocketAddress;
import dev.weft.spi.Log;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;
import java.net.InetSocketAddress;
import java.nio.channels.DatagramChannel;
import java.util.function.Consumer;

/**
 * The same socket through the fragment: a run of datagrams for each system call, and word of those that nobody took.
 * The channel still owns the descriptor, and is what the selector watches.
 */
final class BatchingSocket extends UdpSocket {
    private static final Logger LOG = Log.of(UdpProvider.NAME, Log.Subsystem.CORE);

    private static final int EINTR = 4;
    private static final int EIO = 5;
    private static final int EAGAIN = 11;
    private static final int EINVAL = 22;
    private static final int EMSGSIZE = 90;
    private static final int ENOBUFS = 105;
    private static final int ECONNREFUSED = 111;
    private static final int MOST_REPORTS = 64;

    private final long descriptor;
    private final Slab name = new Slab(Arena.ofAuto().allocate(RawSocketAddress.LONGEST, Long.BYTES));
    private final Consumer<Peer> onRefusal;

    private BatchingSocket(DatagramChannel channel, Inbox inbox, long descriptor, Consumer<Peer> onRefusal) {
        super(channel, inbox);
        this.descriptor = descriptor;
        this.onRefusal = onRefusal;
    }

    /** The best socket over a bound channel. {@code onRefusal} hears of each peer at whose port nobody listened. */
    static UdpSocket over(DatagramChannel channel, Inbox inbox, Consumer<Peer> onRefusal) throws IOException {
        long descriptor = UdpFragment.adopt(UdpFragment.nameOf((InetSocketAddress) channel.getLocalAddress()));
        if (descriptor < 0) {
            LOG.log(Level.INFO, "without the fragment and UDP_GRO, each datagram takes a system call");
            return new UdpSocket(channel, inbox);
        }
        return new BatchingSocket(channel, inbox, descriptor, onRefusal);
    }

    @Override
    int send(Batch batch, UdpRoute route) throws IOException {
        for (boolean retried = false; ; ) {
            int length = route.takesRuns ? batch.length() : batch.firstLength();
            long sent = UdpFragment.send(
                    descriptor, batch.memory.segment(), batch.start(), length, batch.segment(), route.name);
            if (sent >= 0 || sent == -ENOBUFS) {
                return length; // a full queue at the card is loss like any other
            } else if (sent == -EAGAIN || sent == -EINTR) {
                return -1;
            } else if (takeReports() || !retried) {
                retried = true; // the error may have been that of an earlier datagram
            } else if (length > batch.segment() && (sent == -EINVAL || sent == -EMSGSIZE || sent == -EIO)) {
                LOG.log(Level.INFO, "the way to {0} takes no runs of datagrams (errno {1})", route.address, -sent);
                route.takesRuns = false;
            } else {
                throw new IOException("errno " + -sent);
            }
        }
    }

    @Override
    int receive() {
        long result = UdpFragment.receive(descriptor, inbox.memory.segment(), name.segment());
        if (result < 0) {
            return result != -EAGAIN && takeReports() ? 1 : 0;
        }
        int length = (int) result;
        int segment = (int) (result >> Integer.SIZE);
        return inbox.deliver(inbox.sources.named(name), length, segment == 0 ? length : segment);
    }

    /** Reports that are left unread keep the channel ready. Returns whether there were any. */
    boolean takeReports() {
        int count = 0;
        for (long error;
                count < MOST_REPORTS && (error = UdpFragment.takeError(descriptor, name.segment())) >= 0;
                count++) {
            if (error == ECONNREFUSED) {
                onRefusal.accept(inbox.sources.named(name));
            }
        }
        return count > 0;
    }
}
