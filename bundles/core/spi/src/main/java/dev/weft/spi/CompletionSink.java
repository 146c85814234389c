package dev.weft.spi;

import dev.weft.api.Address;
import dev.weft.api.Completion;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A completion queue as an endpoint writes it. It always takes a completion: the handle refuses operations before it
 * would not. A driver gives an operation's {@link #ECHOED} flags back among those of its completion.
 *
 * <p>A layer's sink may post a receive from within {@code add}, but makes no other call to that driver there.
 */
@ConsumerType
public interface CompletionSink {
    /** A flag: unless the operation fails, it is only counted. */
    int QUIET = 1 << 30;

    /** The upper half is the id by which a {@link Tap} knows the operation. */
    long ECHOED = Flags.COMPLETION | QUIET | -1L << Integer.SIZE;

    /** A success with nothing more to say. */
    void add(long context, long flags, long length, long tag, long data, long peer);

    /** With every part of a {@link Completion}. */
    void add(
            long context,
            long flags,
            long length,
            long tag,
            long data,
            long peer,
            long offset,
            long messageLength,
            @Nullable Address unknownSource,
            @Nullable FabricException error);

    /** Whether there is room for a completion that a peer causes, and no post of this side has reserved. */
    boolean hasRoom();

    /** Whether peers' reads and writes are to be added too, with {@link #QUIET}. */
    default boolean countsRemoteAccess() {
        return false;
    }

    /** Tells the endpoint's hooks. */
    default void notice(Incident incident, long peer, long amount) {}
}
