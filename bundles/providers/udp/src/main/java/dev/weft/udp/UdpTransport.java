package dev.weft.udp;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Offer;
import dev.weft.engine.Peer;
import dev.weft.engine.Route;
import dev.weft.engine.Sink;
import dev.weft.engine.Transport;
import dev.weft.engine.net.SocketAddresses;
import dev.weft.spi.Activity;
import dev.weft.spi.Closing;
import dev.weft.spi.Log;
import dev.weft.spi.Scheduler;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.util.Map;
import java.util.WeakHashMap;

/** One udp endpoint. While the program polls, it reads its socket directly; only a sleeper has the selector watch it. */
final class UdpTransport implements Transport, Activity {
    /** After this many datagrams a poll reads no more. */
    static final int BURST = 64;

    private static final Logger LOG = Log.of(UdpProvider.NAME, Log.Subsystem.CORE);

    /** The system gives less if its limit is lower. */
    private static final int RECEIVE_BUFFER = 4 << 20;

    private final InetSocketAddress local;
    private final Scheduler scheduler;
    private final UdpSocket socket;
    private final Outbox outbox;
    private final Groups groups;
    private final Scheduler.Watch watch;

    /** Weak, so that a route goes with its peer. */
    private final Map<Peer, UdpRoute> routes = new WeakHashMap<>();

    private boolean armed;
    private boolean flowing;

    private UdpTransport(DatagramChannel channel, NetworkInterface device, Sink sink, Scheduler scheduler)
            throws IOException {
        this.scheduler = scheduler;
        local = (InetSocketAddress) channel.getLocalAddress();
        Inbox inbox = new Inbox(sink);
        socket = BatchingSocket.over(channel, inbox, this::onRefusal);
        outbox = new Outbox(socket, scheduler);
        groups = new Groups(device, inbox, scheduler);
        watch = scheduler.watch(channel, 0, this::onReady);
    }

    static UdpTransport open(Offer offer, Sink sink, Scheduler scheduler) {
        InetSocketAddress local = SocketAddresses.parse(requireNonNull(offer.localAddress(), "local address"));
        DatagramChannel channel = null;
        try {
            channel = openChannel(local).bind(local);
            NetworkInterface device = NetworkInterface.getByName(offer.domain());
            if (device == null) {
                throw new IOException("the interface " + offer.domain() + " has gone");
            }
            channel.setOption(StandardSocketOptions.IP_MULTICAST_IF, device);
            UdpTransport transport = new UdpTransport(channel, device, sink, scheduler);
            scheduler.attach(transport);
            return transport;
        } catch (IOException e) {
            Closing.quietly(channel);
            ErrorCode code = e instanceof BindException ? ErrorCode.ADDRESS_IN_USE : ErrorCode.IO;
            throw new FabricException(
                    code, "cannot bind to " + SocketAddresses.format(local) + ": " + e.getMessage(), e);
        }
    }

    static DatagramChannel openChannel(InetSocketAddress address) throws IOException {
        return DatagramChannel.open(SocketAddresses.familyOf(address))
                .setOption(StandardSocketOptions.SO_RCVBUF, RECEIVE_BUFFER);
    }

    /** Reads until the socket is empty or has given this many datagrams, and returns how many it gave. */
    static int read(UdpSocket socket, int enough) {
        int total = 0;
        try {
            for (int count; total < enough && (count = socket.receive()) > 0; ) {
                total += count;
            }
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "a datagram was lost: {0}", e.getMessage());
        }
        return total;
    }

    @Override
    public Address address() {
        return SocketAddresses.format(local);
    }

    @Override
    public Route routeTo(Peer peer) {
        return routes.computeIfAbsent(peer, _ -> new UdpRoute(SocketAddresses.parse(peer.address()), outbox));
    }

    @Override
    public void disconnect(Peer peer, FabricException cause) {
        UdpRoute route = routes.remove(peer);
        if (route != null) {
            outbox.fail(route::equals, cause);
        }
    }

    @Override
    public void setMembership(Address group, boolean member) {
        if (member) {
            groups.join(group);
        } else {
            groups.leave(group);
        }
    }

    @Override
    public void resume() {}

    @Override
    public int progress() {
        if (armed) {
            armed = false;
            watch.interest(0);
        }
        if (!groups.isEmpty()) {
            scheduler.pollChannels();
        }
        // A datagram that ends a silence goes to the program at once, without the read that would find no other.
        int count = read(socket, flowing ? BURST : 1);
        flowing = count > 0;
        return outbox.isBlocked() ? count + outbox.retry() : count;
    }

    @Override
    public boolean prepareToSleep() {
        armed = true;
        watch.interest(SelectionKey.OP_READ | (outbox.isBlocked() ? SelectionKey.OP_WRITE : 0));
        return true;
    }

    @Override
    public void tick() {}

    @Override
    public void close(FabricException cause) {
        scheduler.detach(this);
        outbox.flush();
        outbox.fail(_ -> true, cause);
        groups.close();
        watch.cancel();
        Closing.quietly(socket.channel);
    }

    /** The progress that follows reads the datagrams. */
    private void onReady() {
        if (socket instanceof BatchingSocket batching) {
            batching.takeReports();
        }
    }

    private void onRefusal(Peer peer) {
        UdpRoute route = routes.get(peer);
        if (route != null) {
            route.refused = true;
        }
    }
}
