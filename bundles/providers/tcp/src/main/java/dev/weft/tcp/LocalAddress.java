package dev.weft.tcp;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An address of this host that an endpoint can listen on, and the name of its interface. */
record LocalAddress(String device, InetAddress address) {
    private static final Comparator<LocalAddress> BEST_FIRST = Comparator.comparing(
                    (LocalAddress local) -> local.address().isLoopbackAddress())
            .thenComparing(LocalAddress::isVirtual)
            .thenComparing(local -> local.address() instanceof Inet6Address)
            .thenComparing(LocalAddress::device);

    /** The addresses that a host name stands for or, without one, all of them. Loopback comes last. */
    static List<LocalAddress> list(@Nullable String host) {
        try {
            List<LocalAddress> found = host == null ? all() : named(host);
            if (found.isEmpty()) {
                String reason =
                        host == null ? "no interface is up" : "'" + host + "' is no single address of this host";
                throw new FabricException(ErrorCode.NO_MATCH, reason);
            }
            return found.stream().sorted(BEST_FIRST).toList();
        } catch (IOException e) {
            throw new FabricException(ErrorCode.NO_MATCH, "cannot find the local address: " + e.getMessage(), e);
        }
    }

    private static List<LocalAddress> all() throws IOException {
        List<LocalAddress> found = new ArrayList<>();
        for (NetworkInterface device : NetworkInterface.networkInterfaces().toList()) {
            if (device.isUp()) {
                device.inetAddresses()
                        .filter(LocalAddress::isUsable)
                        .forEach(address -> found.add(new LocalAddress(device.getName(), address)));
            }
        }
        return found;
    }

    private static List<LocalAddress> named(String host) throws IOException {
        List<LocalAddress> found = new ArrayList<>();
        for (InetAddress address : InetAddress.getAllByName(host)) {
            // The loopback interface answers for all of 127.0.0.0/8, but lists one address.
            NetworkInterface device = NetworkInterface.getByInetAddress(
                    address.isLoopbackAddress() ? InetAddress.getLoopbackAddress() : address);
            if (device != null && isUsable(address)) {
                found.add(new LocalAddress(device.getName(), address));
            }
        }
        return found;
    }

    /** Bridges and the like, which Linux lists without a device. */
    private boolean isVirtual() {
        return Files.notExists(Path.of("/sys/class/net", device, "device"));
    }

    /** A link-local IPv6 address needs a scope, which means nothing to a peer. */
    private static boolean isUsable(InetAddress address) {
        return !address.isAnyLocalAddress() && !(address instanceof Inet6Address && address.isLinkLocalAddress());
    }
}
