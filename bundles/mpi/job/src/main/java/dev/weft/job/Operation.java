package dev.weft.job;

import dev.weft.api.FabricException;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** A send, receive or one-sided operation. It comes from a pool, so release it once, and do not touch it after. */
@ProviderType
public interface Operation {
    /** Makes no progress. The other getters have meaning once this is true. */
    boolean isDone();

    /** Why it failed or that it was cancelled, or null. */
    @Nullable
    FabricException error();

    /** The bytes that were received or, for a probe, that wait. */
    long length();

    /** The sender's rank in the message's context. */
    int source();

    int tag();

    /** Gives it back. One that is under way goes on, and its buffer stays in use until it ends. */
    void release();
}
