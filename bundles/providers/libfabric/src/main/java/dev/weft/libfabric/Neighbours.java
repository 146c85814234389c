package dev.weft.libfabric;

import dev.weft.api.Address;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The endpoints of the library's shm in this process. Those reach each other through the owner's own mapping, which
 * closing unmaps under the other's feet. So a port that has been in touch with others here lingers, unpolled, until they
 * are all closed.
 */
final class Neighbours {

    private static final String SCHEME = "fi_shm://";
    private static final String HERE = SCHEME + ProcessHandle.current().pid() + ":";

    /** Marks an endpoint as known to another copy of this class, with which only the system properties are shared. */
    private static final String KNOWN_ELSEWHERE = "dev.weft.libfabric.known.";

    private static final Map<Address, Neighbour> BY_ADDRESS = new HashMap<>();
    private static final Map<Port, Neighbour> BY_PORT = new HashMap<>();

    private static final class Neighbour {
        final Port port;
        final Address address;
        final Set<Neighbour> contacts = new HashSet<>();
        boolean closed;

        Neighbour(Port port) {
            this.port = port;
            address = port.address();
        }
    }

    private Neighbours() {}

    static synchronized void welcome(Port port) {
        if (port.info.protocol() == Fi.PROTO_SHM) {
            Neighbour neighbour = new Neighbour(port);
            BY_PORT.put(port, neighbour);
            BY_ADDRESS.put(neighbour.address, neighbour);
        }
    }

    /** Returns whether the library may be told of this peer. It remembers those of this process beyond their end. */
    static synchronized boolean introduce(Port port, Address peer) {
        Neighbour self = BY_PORT.get(port);
        Neighbour other = BY_ADDRESS.get(peer);
        if (self == null || !isHere(peer)) {
            return true;
        } else if (other == null ? hasClosed(peer) : other.closed) {
            return false;
        } else if (other == null) {
            System.setProperty(KNOWN_ELSEWHERE + peer, "");
            System.setProperty(KNOWN_ELSEWHERE + self.address, "");
            return !hasClosed(peer);
        }
        self.contacts.add(other);
        other.contacts.add(self);
        return true;
    }

    /**
     * shm 2 omits to note where a peer is mapped if it finds that in this process, and crashes on its answer. With a slash in
     * front the name means the same file, which is then mapped like that of another process.
     */
    static Address forSending(Port port, Address peer) {
        return isHere(peer) && !port.info.isOfFirstVersion()
                ? new Address(peer.text().replace(SCHEME, SCHEME + "/"))
                : peer;
    }

    private static boolean isHere(Address peer) {
        return peer.text().startsWith(HERE);
    }

    /** Whether this is an endpoint of shm, in any process, whose file is gone. */
    static boolean hasClosed(Address peer) {
        return peer.text().startsWith(SCHEME) && !fileOf(peer).exists();
    }

    /** The process of an endpoint of shm, if it can be seen from here. */
    static Optional<ProcessHandle> processOf(Address peer) {
        Matcher name = Pattern.compile(SCHEME + "(\\d{1,9}):.*").matcher(peer.text());
        return name.matches() ? ProcessHandle.of(Long.parseLong(name.group(1))) : Optional.empty();
    }

    static void destroyWhenSafe(Port port) {
        retire(port).forEach(Port::destroy);
    }

    /** Returns the ports that nothing can reach any more. */
    private static synchronized List<Port> retire(Port port) {
        Neighbour self = BY_PORT.get(port);
        if (self == null) {
            return List.of(port);
        }
        self.closed = true;
        var _ = fileOf(self.address).delete();
        List<Port> unreachable = new ArrayList<>();
        for (Neighbour each : Stream.concat(Stream.of(self), self.contacts.stream())
                .distinct()
                .toList()) {
            if (each.closed
                    && each.contacts.stream().allMatch(contact -> contact.closed)
                    && BY_PORT.remove(each.port) != null) {
                BY_ADDRESS.remove(each.address);
                if (System.clearProperty(KNOWN_ELSEWHERE + each.address) != null) {
                    each.port.abandon();
                } else {
                    unreachable.add(each.port);
                }
            }
        }
        return List.copyOf(unreachable);
    }

    private static File fileOf(Address address) {
        return new File("/dev/shm", address.text().substring(SCHEME.length()));
    }
}
