package dev.weft.api;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a program asks of discovery. Make one with {@link #builder}; later versions add components.
 *
 * @param provider the only provider to ask, in any letter case, or null for all
 * @param capabilities what an offer must have
 * @param localHost the name or IP address for network endpoints to listen on, or null for an offer per interface
 * @param localPort the port to listen on, or 0 for any free one
 * @param unexpectedBytes how much to hold per peer of messages that no receive has matched yet
 */
public record Hints(
        @Nullable String provider,
        Set<Capability> capabilities,
        Threading threading,
        Progress progress,
        @Nullable String localHost,
        int localPort,
        long unexpectedBytes) {

    public Hints {
        capabilities = Set.copyOf(capabilities);
        if (localPort < 0 || localPort > 0xFFFF) {
            throw new IllegalArgumentException("port " + localPort + " is not between 0 and 65535");
        }
        if (unexpectedBytes < 0) {
            throw new IllegalArgumentException("the bound on unexpected bytes is negative: " + unexpectedBytes);
        }
    }

    /** Starts from any provider, thread-safe, with automatic progress and 4 MiB of unexpected messages per peer. */
    public static Builder builder() {
        return new Builder();
    }

    /** Sets the components of {@link Hints} one by one. */
    public static final class Builder {
        private @Nullable String provider;
        private Set<Capability> capabilities = Set.of();
        private Threading threading = Threading.SAFE;
        private Progress progress = Progress.AUTOMATIC;
        private @Nullable String localHost;
        private int localPort;
        private long unexpectedBytes = 4 << 20;

        private Builder() {}

        public Builder provider(String name) {
            provider = name.strip();
            return this;
        }

        public Builder capabilities(Capability... required) {
            capabilities = Set.copyOf(List.of(required));
            return this;
        }

        public Builder threading(Threading threading) {
            this.threading = threading;
            return this;
        }

        public Builder progress(Progress progress) {
            this.progress = progress;
            return this;
        }

        public Builder localHost(String host) {
            localHost = host.strip();
            return this;
        }

        public Builder localPort(int port) {
            localPort = port;
            return this;
        }

        public Builder unexpectedBytes(long perPeer) {
            unexpectedBytes = perPeer;
            return this;
        }

        public Hints build() {
            return new Hints(provider, capabilities, threading, progress, localHost, localPort, unexpectedBytes);
        }
    }
}
