package dev.weft.spi;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Numbers the messages from one endpoint to another, from 1 up in the order of sending. Both sides count by themselves,
 * with or without a hook, so a message has the same number at both although nothing is added to it. Once a connection
 * has been lost or a send has failed they may disagree, and the side that knows of it gives 0 from then on.
 *
 * <p>A {@link Tap} calls these from within its own methods.
 */
@ConsumerType
public interface MessageNumbers {
    /** For endpoints that do not count, such as those of datagrams. */
    MessageNumbers NONE = new MessageNumbers() {};

    /** When the counting began. */
    default Instant since() {
        return Instant.EPOCH;
    }

    /** In {@link Tap#sending}: the number that the message gets if it is accepted, or 0. */
    default long ofSend(long peer) {
        return 0;
    }

    /** In {@link Tap#completed} of a receive: the number of the message that it took, or 0. */
    default long ofReceive() {
        return 0;
    }

    /** In {@link Tap#completed} of a receive from {@link AddressVector#UNKNOWN}: its sender, if it had one. */
    default @Nullable Address stranger() {
        return null;
    }
}
