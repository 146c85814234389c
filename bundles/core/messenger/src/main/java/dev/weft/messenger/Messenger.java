package dev.weft.messenger;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.Fabric;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.Registry;
import dev.weft.embed.Weft;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Sends and receives by tag, over the best path to each peer. It outlives the providers under it, and admits only peers
 * that prove its secret. Any number of threads may use it at once.
 *
 * {@snippet :
 * try (Messenger messenger = Messenger.open()) {
 *     Peer server = messenger.peer(address);
 *     server.send(7, "hello".getBytes(), Duration.ofSeconds(5));
 *     System.out.println(server.receive(8, Duration.ofSeconds(5)).text());
 * }
 * }
 *
 * <p>Failures of the fabric are {@link FabricException}s, and misuse throws {@link IllegalArgumentException} or {@link
 * IllegalStateException}.
 */
public final class Messenger extends Source implements AutoCloseable {
    private static final String SCHEME = "fi_link://";
    private static final Duration LINGER = Duration.ofSeconds(5);

    private final Post post;
    private final String address;
    private final Runnable release;
    private final AtomicBoolean closed = new AtomicBoolean();

    private Messenger(Post post, Runnable release) {
        super(post.receives);
        this.post = post;
        this.release = release;
        address = post.endpoint.address().text();
    }

    /** Starts a Weft for this messenger alone, and listens on free ports with a random secret. */
    public static Messenger open() {
        return builder().open();
    }

    /** The same in a Weft that is running. */
    public static Messenger open(Registry registry) {
        return builder().open(registry);
    }

    public static Builder builder() {
        return new Builder();
    }

    @Override
    @Nullable
    Peer onlySender() {
        return null;
    }

    /** What peers need to reach this messenger. Unless it was given a secret, this holds one, so keep it out of logs. */
    public String address() {
        return address;
    }

    /**
     * The peer with an {@link #address}, or at a {@code HOST:PORT}. Nothing is sent yet, and an address always gives the same
     * object.
     */
    public Peer peer(String address) {
        return post.peers.named(new Address(address.contains("://") ? address : SCHEME + address.strip()));
    }

    /**
     * Gives the messages that were accepted up to 5 s to reach their peers, and fails what waits with {@link
     * ErrorCode#CANCELLED}.
     *
     * @throws FabricException after closing, if some of them may not have arrived
     */
    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            try {
                post.close(LINGER);
            } finally {
                release.run();
            }
        }
    }

    @Override
    public String toString() {
        return new Address(address).toString();
    }

    /** Sets up a messenger. */
    public static final class Builder {
        private final Hints.Builder hints = Hints.builder().provider("ofi_link");
        private byte @Nullable [] secret;
        private int largestMessage = 64 << 20;

        private Builder() {}

        /** Listens on this name or IP address alone, such as {@code 127.0.0.1}. */
        public Builder host(String host) {
            hints.localHost(host);
            return this;
        }

        /** Listens on this port, so that {@code HOST:PORT} is the address. Such a server also needs a {@link #secret}. */
        public Builder port(int port) {
            hints.localPort(port);
            return this;
        }

        /** Admits those who have these random bytes too, at least 16. The address then holds no secret. */
        public Builder secret(byte[] shared) {
            secret = shared.clone();
            return this;
        }

        /** The same for a text, without the white space around it. */
        public Builder secret(String shared) {
            requireNonNull(shared, "the secret is null");
            return secret(shared.replace("\uFEFF", "").strip().getBytes(StandardCharsets.UTF_8));
        }

        /** Limits the paths, with a provider such as {@code tcp}, or all but one, as in {@code ^shm}. */
        public Builder paths(String filter) {
            hints.provider(
                    filter.strip().startsWith("^") ? "ofi_link;" + filter.strip() : filter.strip() + ";ofi_link");
            return this;
        }

        /** The longest message that a receive without a buffer takes. The default is 64 MiB. */
        public Builder largestMessage(int bytes) {
            if (bytes < 0) {
                throw new IllegalArgumentException("the largest message is negative: " + bytes);
            }
            largestMessage = bytes;
            return this;
        }

        /** Starts a Weft, which closes with the messenger. */
        public Messenger open() {
            Weft weft;
            try {
                weft = Weft.start();
            } catch (NoClassDefFoundError e) {
                throw new IllegalStateException(
                        "cannot start a Weft: in an OSGi framework use open(registry), and elsewhere depend on weft-runtime",
                        e);
            }
            try {
                return open(weft.registry(), weft::close);
            } catch (RuntimeException e) {
                weft.close();
                throw e;
            }
        }

        public Messenger open(Registry registry) {
            return open(registry, () -> {});
        }

        private Messenger open(Registry registry, Runnable release) {
            Offer offer = registry.offers(hints.build()).getFirst();
            Fabric fabric = registry.openFabric(offer);
            try {
                return new Messenger(new Post(fabric, offer, secret, largestMessage), release);
            } catch (RuntimeException e) {
                fabric.close();
                throw e;
            }
        }
    }
}
