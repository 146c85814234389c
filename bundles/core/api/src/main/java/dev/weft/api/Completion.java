package dev.weft.api;

import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * How one operation ended ({@code fi_cq_tagged_entry} and {@code fi_cq_err_entry}). This is a view that its queue
 * reuses: it is valid only until the handler returns.
 */
@ProviderType
public interface Completion {
    /** The value given when the operation was posted. */
    long context();

    /** What kind of operation it was, such as {@link Flags#SEND}, with the {@link Flags} that describe its message. */
    int flags();

    /** The bytes sent, or put into the buffer of a receive. */
    long length();

    /** The length as sent, which exceeds {@link #length} after {@link ErrorCode#TRUNCATED}. */
    long messageLength();

    /** For {@link Flags#MULTI_RECEIVE}, how far from the start of what was posted the message lies. Otherwise 0. */
    long offset();

    /** The sender's tag, or 0 for an untagged message. */
    long tag();

    /** The sender's data where {@link Flags#DATA} is set, else 0. */
    long data();

    /** The sender or, for a send, the destination. {@link AddressVector#UNKNOWN} if the vector lacks it. */
    long peer();

    /** The address of a sender that is missing from the vector, so that you can insert it and answer. */
    @Nullable
    Address unknownSource();

    /** Why the operation failed, or null if it succeeded. */
    @Nullable
    FabricException error();

    default boolean isReceive() {
        return (flags() & Flags.RECEIVE) != 0;
    }
}
