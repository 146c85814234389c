package dev.weft.engine.net;

import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * An address of this host that an endpoint can listen on.
 *
 * @param network the name of its fabric, as libfabric gives it
 */
record LocalAddress(Device device, InetAddress address, String network) {
    /** Names and addresses come last, so that the order does not depend on how the system lists them. */
    static final Comparator<LocalAddress> BEST_FIRST = Comparator.comparing(
                    (LocalAddress local) -> local.device().kind())
            .thenComparingLong(local -> -local.device().speed())
            .thenComparing(local -> local.address() instanceof Inet6Address)
            .thenComparing(local -> !local.device().defaultRoute())
            .thenComparing(local -> local.device().name())
            .thenComparing(local -> local.address().getAddress(), Arrays::compareUnsigned);

    LocalAddress(Device device, InetAddress address, int prefixLength) {
        this(device, address, network(address, prefixLength));
    }

    /** The usable addresses of the interfaces that are up, the best first. */
    static List<LocalAddress> scan() throws IOException {
        List<LocalAddress> found = new ArrayList<>();
        for (NetworkInterface each : NetworkInterface.networkInterfaces().toList()) {
            // A link-local IPv6 address needs a scope, which means nothing to a peer.
            List<InterfaceAddress> usable = each.getInterfaceAddresses().stream()
                    .filter(bound -> !(bound.getAddress() instanceof Inet6Address six && six.isLinkLocalAddress()))
                    .toList();
            if (!usable.isEmpty() && isUp(each)) {
                Device device = Device.inspect(
                        Path.of("/"),
                        each.getName(),
                        usable.getFirst().getAddress().isLoopbackAddress());
                usable.forEach(bound ->
                        found.add(new LocalAddress(device, bound.getAddress(), bound.getNetworkPrefixLength())));
            }
        }
        return found.stream().sorted(BEST_FIRST).toList();
    }

    private static String network(InetAddress address, int prefixLength) {
        byte[] bytes = address.getAddress();
        int kept = address.isLoopbackAddress() ? Byte.SIZE * bytes.length : prefixLength;
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (bytes[i] & (0xFF00 >> Math.clamp(kept - (long) Byte.SIZE * i, 0, Byte.SIZE)));
        }
        try {
            return SocketAddresses.format(InetAddress.getByAddress(bytes)) + "/" + kept;
        } catch (UnknownHostException e) {
            throw new AssertionError(e);
        }
    }

    /** This or, since the loopback interface lists one address but answers for all of 127.0.0.0/8, its like. */
    Optional<LocalAddress> answeringFor(InetAddress wanted) {
        boolean answers = address.equals(wanted)
                || (address.isLoopbackAddress() && wanted.isLoopbackAddress() && isOfFamily(wanted));
        return answers ? Optional.of(new LocalAddress(device, wanted, network)) : Optional.empty();
    }

    boolean canReach(InetAddress peer) {
        return isOfFamily(peer) && (peer.isLoopbackAddress() || !address.isLoopbackAddress());
    }

    private boolean isOfFamily(InetAddress other) {
        return address.getClass().equals(other.getClass());
    }

    private static boolean isUp(NetworkInterface device) {
        try {
            return device.isUp();
        } catch (SocketException _) {
            return false; // it went away after it was listed, as those of containers do
        }
    }
}
