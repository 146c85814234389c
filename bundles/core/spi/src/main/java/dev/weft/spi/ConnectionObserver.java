package dev.weft.spi;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Hears what becomes of a connection, during progress and never within the call that opens it. Closing the driver ends
 * the connection without a word here. An observer must not call the driver before it has returned.
 */
@ConsumerType
public interface ConnectionObserver {
    /** Comes before any message. The data is that of the accept, and empty on the side that accepted. */
    void connected(byte[] data);

    /** Comes once, after every message. The data is that of a reject, whose code is {@link ErrorCode#REJECTED}. */
    void ended(FabricException cause, byte[] data);
}
