package dev.weft.api;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a program asks of discovery. Make one with {@link #builder}; later versions add components. Null accepts anything.
 *
 * {@snippet :
 * Hints.builder().capabilities(Capability.TAGGED).atLeast(Limit.INJECT_SIZE, 256).build()
 * }
 *
 * @param provider a name, or a stack such as {@code tcp;ofi_rxm}, in any letter case; {@code ^name} leaves one out
 * @param providerVersion the least version of the provider
 * @param apiVersion the version that the program was written for; null takes each provider's newest
 * @param source where endpoints are to listen: the node and service of {@code fi_getinfo} with {@code FI_SOURCE}
 * @param destination the peer to be reached: the node and service without that flag
 */
public record Hints(
        @Nullable String provider,
        @Nullable String providerVersion,
        @Nullable ApiVersion apiVersion,
        Scope scope,
        @Nullable String fabric,
        @Nullable String domain,
        Place source,
        Place destination,
        Attributes attributes) {

    /** The bound on {@link Limit#UNEXPECTED_BYTES} for hints that give none. */
    public static final long DEFAULT_UNEXPECTED_BYTES = 4 << 20;

    /** Starts from reliable datagrams on any provider, thread-safe and with automatic progress. */
    public static Builder builder() {
        return new Builder();
    }

    public Set<Capability> capabilities() {
        return attributes.capabilities();
    }

    public @Nullable Threading threading() {
        return attributes.threading();
    }

    public @Nullable Progress progress() {
        return attributes.progress();
    }

    public @Nullable String localHost() {
        return source.node();
    }

    /** The source's service if that is a number, else 0. */
    public int localPort() {
        String service = source.service();
        return service != null && service.matches("\\d{1,5}") ? Integer.parseInt(service) : 0;
    }

    public long unexpectedBytes() {
        return attributes.limits().values().getOrDefault(Limit.UNEXPECTED_BYTES, DEFAULT_UNEXPECTED_BYTES);
    }

    /** Sets the components of {@link Hints} one by one. */
    public static final class Builder {
        private final Attributes.Builder attributes = Attributes.builder()
                .endpointType(EndpointType.RELIABLE_DATAGRAM)
                .threading(Threading.SAFE)
                .progress(Progress.AUTOMATIC);
        private @Nullable String provider;
        private @Nullable String providerVersion;
        private @Nullable ApiVersion apiVersion;
        private Scope scope = Scope.ORDINARY;
        private @Nullable String fabric;
        private @Nullable String domain;
        private Place source = Place.ANYWHERE;
        private Place destination = Place.ANYWHERE;

        private Builder() {}

        public Builder provider(@Nullable String name) {
            provider = tidy(name);
            return this;
        }

        public Builder providerVersion(@Nullable String least) {
            providerVersion = tidy(least);
            return this;
        }

        public Builder apiVersion(@Nullable ApiVersion version) {
            apiVersion = version;
            return this;
        }

        public Builder scope(Scope scope) {
            this.scope = scope;
            return this;
        }

        public Builder fabric(@Nullable String name) {
            fabric = tidy(name);
            return this;
        }

        public Builder domain(@Nullable String name) {
            domain = tidy(name);
            return this;
        }

        public Builder source(Place source) {
            this.source = source;
            return this;
        }

        public Builder destination(Place destination) {
            this.destination = destination;
            return this;
        }

        /** The name or IP address for network endpoints to listen on. Without one there is an offer for each. */
        public Builder localHost(String host) {
            return source(new Place(host, source.service()));
        }

        /** The port to listen on, or 0 for any free one. */
        public Builder localPort(int port) {
            if (port < 0 || port > 0xFFFF) {
                throw new IllegalArgumentException("port " + port + " is not between 0 and 65535");
            }
            return source(new Place(source.node(), port == 0 ? null : Integer.toString(port)));
        }

        public Builder capabilities(Capability... required) {
            return attributes(each -> each.capabilities(List.of(required)));
        }

        public Builder endpointType(@Nullable EndpointType type) {
            return attributes(each -> each.endpointType(type));
        }

        public Builder threading(@Nullable Threading threading) {
            return attributes(each -> each.threading(threading));
        }

        public Builder progress(@Nullable Progress progress) {
            return attributes(each -> each.progress(progress));
        }

        public Builder atLeast(Limit limit, long value) {
            return attributes(each -> each.limit(limit, value));
        }

        /** How much to hold per peer of messages that no receive has matched yet. */
        public Builder unexpectedBytes(long perPeer) {
            return atLeast(Limit.UNEXPECTED_BYTES, perPeer);
        }

        /** Sets the attributes that have no method here. */
        public Builder attributes(Consumer<Attributes.Builder> change) {
            change.accept(attributes);
            return this;
        }

        public Hints build() {
            return new Hints(
                    provider,
                    providerVersion,
                    apiVersion,
                    scope,
                    fabric,
                    domain,
                    source,
                    destination,
                    attributes.build());
        }

        private static @Nullable String tidy(@Nullable String name) {
            return name == null || name.isBlank() ? null : name.strip();
        }
    }
}
