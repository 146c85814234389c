package dev.weft.spi;

import dev.weft.api.Offer;
import dev.weft.api.PeerPath;
import java.util.List;
import java.util.function.Consumer;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A utility whose endpoints lie on many providers at once, and outlive them. Register it as a {@link Provider}. It is
 * asked only by name, and each of its offers says by which {@linkplain Offer#paths hints} the registry is to find its paths.
 */
@ConsumerType
public interface Multipath extends Provider {
    /** One version of a provider, with the layers on it, in one domain. */
    record Path(Offer offer, EndpointSource source) {}

    /** An open endpoint. It is used inside its domain's gate, but on any thread. */
    @ConsumerType
    interface Switchboard {
        EndpointDriver driver();

        /** Closes the paths that are not among these, before it returns, and opens the new ones. The best is first. */
        void use(List<Path> paths);

        List<PeerPath> peers();
    }

    /** Opens an endpoint on these paths, the best first. */
    Switchboard open(
            EndpointContext context, List<Path> paths, @Nullable SecretKey authKey, Consumer<PeerPath> onChange);

    @Override
    default EndpointDriver openEndpoint(EndpointContext context) {
        throw new UnsupportedOperationException(name() + " needs paths");
    }
}
