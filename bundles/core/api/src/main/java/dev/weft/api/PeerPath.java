package dev.weft.api;

import org.jspecify.annotations.Nullable;

/**
 * How an {@code ofi_link} endpoint sends to one peer.
 *
 * @param provider such as {@code shm} or {@code udp;ofi_rxd}, or null while there is no path
 * @param domain the interface or device, or null while there is no path
 * @param reason why it last changed
 * @param messagesLost the peer has gone without acknowledging some messages, although their sends may have completed
 */
public record PeerPath(
        Address peer, @Nullable String provider, @Nullable String domain, String reason, boolean messagesLost) {
    public PeerPath(Address peer, @Nullable String provider, @Nullable String domain, String reason) {
        this(peer, provider, domain, reason, false);
    }
    /** The provider with its domain, such as {@code tcp on eth0}. */
    public String name() {
        if (provider == null) {
            return "none";
        }
        return provider.equals(domain) ? provider : provider + " on " + domain;
    }
}
