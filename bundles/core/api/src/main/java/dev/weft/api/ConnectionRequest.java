package dev.weft.api;

import java.nio.ByteBuffer;
import org.osgi.annotation.versioning.ProviderType;

/** A peer that waits to be accepted or rejected, once. */
@ProviderType
public interface ConnectionRequest {
    Address peer();

    /** What came with the connect. */
    ByteBuffer data();

    /** Turns the peer away, with at most {@link Limit#CONNECTION_DATA_SIZE} bytes ({@code fi_reject}). */
    void reject(byte[] data);
}
