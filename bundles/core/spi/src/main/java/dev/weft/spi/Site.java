package dev.weft.spi;

import dev.weft.api.Address;
import dev.weft.api.EndpointInfo;
import dev.weft.api.Offer;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The endpoint, or shared receive context, that a hook is put on. */
@ProviderType
public interface Site {
    /** Its {@link EndpointInfo#number}. */
    long number();

    /** A number that it shares with the other endpoints of its domain, and with no others. */
    long domain();

    Address address();

    Offer offer();

    Settings settings();

    /** Keep it no longer than the tap, since it holds on to the provider. */
    default MessageNumbers messageNumbers() {
        return MessageNumbers.NONE;
    }

    /** A peer's address, or null if no peer has this number now. Call it inside the gate. */
    @Nullable
    Address addressOf(long peer);

    /**
     * Runs an action inside the gate, where it may read and change what a {@link Tap} keeps. The program's calls wait
     * meanwhile. Never call this from inside the gate, nor while holding a lock that a tap takes.
     */
    void visit(Runnable action);
}
