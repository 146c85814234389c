package dev.weft.api;

import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * What an endpoint is bound to ({@code fi_ep_bind}, {@code fi_setopt}). Make one with {@link #on}; later versions add
 * components.
 *
 * {@snippet :
 * domain.openEndpoint(EndpointOptions.on(queue).peers(peers).selectiveSends().count(counter, Counted.WRITES).build());
 * }
 *
 * @param sends also gets the completions of reads, writes and atomics
 * @param peers needed by all but connected endpoints
 * @param events needed by connected endpoints; {@code ofi_link} reports its changes of path there
 * @param selectiveSends whether only failures and operations with {@link Flags#COMPLETION} reach {@code sends}
 * @param leastMultiReceiveSpace a multi-receive buffer with less room than this is given back
 * @param authKey the secret that peers must prove
 */
public record EndpointOptions(
        CompletionQueue sends,
        CompletionQueue receives,
        @Nullable AddressVector peers,
        @Nullable EventQueue events,
        boolean selectiveSends,
        boolean selectiveReceives,
        Map<Counted, Counter> counters,
        long leastMultiReceiveSpace,
        @Nullable SharedTransmitContext sharedTransmit,
        @Nullable SharedReceiveContext sharedReceive,
        @Nullable SecretKey authKey) {
    private static final int SHORTEST_KEY = 16;

    public EndpointOptions {
        counters = Map.copyOf(counters);
        if (leastMultiReceiveSpace < 0) {
            throw new IllegalArgumentException("the least space is negative: " + leastMultiReceiveSpace);
        }
    }

    /** Starts from one queue for all completions, and 16 KiB of least multi-receive space. */
    public static Builder on(CompletionQueue completions) {
        return new Builder(completions);
    }

    /** Sets the components of {@link EndpointOptions} one by one. */
    public static final class Builder {
        private final CompletionQueue sends;
        private final Map<Counted, Counter> counters = new EnumMap<>(Counted.class);
        private CompletionQueue receives;
        private @Nullable AddressVector peers;
        private @Nullable EventQueue events;
        private boolean selectiveSends;
        private boolean selectiveReceives;
        private long leastMultiReceiveSpace = 16 << 10;
        private @Nullable SharedTransmitContext sharedTransmit;
        private @Nullable SharedReceiveContext sharedReceive;
        private @Nullable SecretKey authKey;

        private Builder(CompletionQueue completions) {
            sends = completions;
            receives = completions;
        }

        public Builder receives(CompletionQueue queue) {
            receives = queue;
            return this;
        }

        public Builder peers(AddressVector vector) {
            peers = vector;
            return this;
        }

        public Builder events(EventQueue queue) {
            events = queue;
            return this;
        }

        public Builder selectiveSends() {
            selectiveSends = true;
            return this;
        }

        public Builder selectiveReceives() {
            selectiveReceives = true;
            return this;
        }

        public Builder count(Counter counter, Counted... operations) {
            Stream.of(operations).forEach(each -> counters.put(each, counter));
            return this;
        }

        public Builder leastMultiReceiveSpace(long bytes) {
            leastMultiReceiveSpace = bytes;
            return this;
        }

        public Builder sharing(SharedTransmitContext context) {
            sharedTransmit = context;
            return this;
        }

        /** The endpoint then takes no receives itself, and must have that context's address vector. */
        public Builder sharing(SharedReceiveContext context) {
            sharedReceive = context;
            return this;
        }

        /**
         * Gives an {@code ofi_link} endpoint a secret of at least 16 bytes that its peers have too ({@code auth_key}). Its
         * address then has none. Other providers refuse to open such an endpoint.
         */
        public Builder authKey(byte[] key) {
            if (key.length < SHORTEST_KEY) {
                throw new IllegalArgumentException(
                        "an auth key needs at least " + SHORTEST_KEY + " bytes, not " + key.length);
            }
            authKey = new SecretKeySpec(key, "RAW");
            return this;
        }

        public EndpointOptions build() {
            return new EndpointOptions(
                    sends,
                    receives,
                    peers,
                    events,
                    selectiveSends,
                    selectiveReceives,
                    counters,
                    leastMultiReceiveSpace,
                    sharedTransmit,
                    sharedReceive,
                    authKey);
        }
    }
}
