package dev.weft.engine.net;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A network interface, with what ranks it.
 *
 * @param speed in Mb/s, or 0 if it is not known
 */
record Device(String name, Kind kind, long speed, boolean defaultRoute) {
    /** Prefixes of what container runtimes, hypervisors and tunnels make. A container's own link is a veth called eth0. */
    private static final Pattern MADE_UP = Pattern.compile(
            "docker|br-|virbr|veth|vnet|vmnet|vboxnet|lxc|lxd|podman|cni|flannel|cali|cilium|kube|tun|tap|wg|dummy");

    private static final int MOST_STACKED = 4;

    /** The best first. */
    enum Kind {
        PHYSICAL("a physical interface"),
        UNCERTAIN("an interface with no hardware in sight"),
        VIRTUAL("a virtual interface"),
        LOOPBACK("the loopback interface");

        private final String description;

        Kind(String description) {
            this.description = description;
        }
    }

    /** Looks an interface up in Linux's {@code sys} and {@code proc} under {@code root}. Elsewhere its name decides. */
    static Device inspect(Path root, String name, boolean loopback) {
        if (loopback) {
            return new Device(name, Kind.LOOPBACK, 0, false);
        }
        Path folder = root.resolve("sys/class/net").resolve(name);
        boolean defaultRoute = read(root.resolve("proc/net/route")).contains("\n" + name + "\t00000000\t");
        if (restsOnHardware(folder, MOST_STACKED)) {
            String speed = read(folder.resolve("speed")).strip();
            return new Device(name, Kind.PHYSICAL, speed.matches("\\d{1,9}") ? Long.parseLong(speed) : 0, defaultRoute);
        }
        return new Device(name, MADE_UP.matcher(name).lookingAt() ? Kind.VIRTUAL : Kind.UNCERTAIN, 0, defaultRoute);
    }

    String describe() {
        return name + " is " + kind.description + (speed == 0 ? "" : " of " + speed + " Mb/s")
                + (defaultRoute ? ", and has the default route" : "");
    }

    /** Bonds, VLANs and bridges count when a device lies under them. */
    private static boolean restsOnHardware(Path folder, int depth) {
        String[] lower = folder.toFile().list((_, entry) -> entry.startsWith("lower_"));
        return Files.exists(folder.resolve("device"))
                || (depth > 0
                        && lower != null
                        && Stream.of(lower).anyMatch(entry -> restsOnHardware(folder.resolve(entry), depth - 1)));
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException _) {
            return ""; // not Linux, or a device that does not say
        }
    }
}
