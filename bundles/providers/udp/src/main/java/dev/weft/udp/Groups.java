package dev.weft.udp;

import dev.weft.api.Address;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.net.SocketAddresses;
import dev.weft.spi.Closing;
import dev.weft.spi.Scheduler;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.util.HashMap;
import java.util.Map;

/** An endpoint's multicast groups. Each has a socket of its own, since one bound to a host's address hears no group. */
final class Groups {
    private static final class Membership {
        final UdpSocket socket;
        final Scheduler.Watch watch;
        int joins;

        Membership(UdpSocket socket, Scheduler.Watch watch) {
            this.socket = socket;
            this.watch = watch;
        }

        void close() {
            watch.cancel();
            Closing.quietly(socket.channel);
        }
    }

    private final Map<Address, Membership> memberships = new HashMap<>();
    private final NetworkInterface device;
    private final Inbox inbox;
    private final Scheduler scheduler;

    Groups(NetworkInterface device, Inbox inbox, Scheduler scheduler) {
        this.device = device;
        this.inbox = inbox;
        this.scheduler = scheduler;
    }

    boolean isEmpty() {
        return memberships.isEmpty();
    }

    void join(Address group) {
        memberships.computeIfAbsent(group, this::open).joins++;
    }

    void leave(Address group) {
        Membership membership = memberships.get(group);
        if (membership != null && --membership.joins == 0) {
            memberships.remove(group);
            membership.close();
        }
    }

    void close() {
        memberships.values().forEach(Membership::close);
        memberships.clear();
    }

    private Membership open(Address group) {
        InetSocketAddress address = SocketAddresses.parse(group);
        if (!address.getAddress().isMulticastAddress()) {
            throw new IllegalArgumentException("'" + group + "' is no multicast address");
        }
        DatagramChannel channel = null;
        try {
            channel = UdpTransport.openChannel(address);
            channel.setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(scoped(address));
            channel.join(address.getAddress(), device);
            UdpSocket socket = new UdpSocket(channel, inbox);
            return new Membership(
                    socket,
                    scheduler.watch(
                            channel, SelectionKey.OP_READ, () -> UdpTransport.read(socket, UdpTransport.BURST)));
        } catch (IOException e) {
            Closing.quietly(channel);
            throw new FabricException(
                    ErrorCode.IO, "cannot join " + group + " on " + device.getName() + ": " + e.getMessage(), e);
        }
    }

    /** The system binds to a link's IPv6 group only when it is told which link. */
    private InetSocketAddress scoped(InetSocketAddress group) throws IOException {
        return group.getAddress() instanceof Inet6Address six
                ? new InetSocketAddress(
                        Inet6Address.getByAddress(null, six.getAddress(), device.getIndex()), group.getPort())
                : group;
    }
}
