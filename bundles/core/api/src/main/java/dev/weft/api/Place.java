package dev.weft.api;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where an endpoint is, as people say it: the node and service of {@code fi_getinfo}.
 *
 * @param node a host's name or IP address, or the whole text of an {@link Address}
 * @param service a port's number or name; none may be given beside a whole address
 */
public record Place(@Nullable String node, @Nullable String service) {
    public static final Place ANYWHERE = new Place(null, null);

    public Place {
        node = node == null || node.isBlank() ? null : node.strip();
        service = service == null || service.isBlank() ? null : service.strip();
        if (service != null && isAddress(node)) {
            throw new IllegalArgumentException(
                    "'" + node + "' is a whole address, and takes no service such as '" + service + "'");
        }
    }

    /** The node, if it is a whole address. */
    public Optional<Address> address() {
        return Optional.ofNullable(node).filter(Place::isAddress).map(Address::new);
    }

    public boolean isAnywhere() {
        return node == null && service == null;
    }

    private static boolean isAddress(@Nullable String node) {
        return node != null && node.contains("://");
    }
}
