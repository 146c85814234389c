package dev.weft.api;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The sending half of an {@link Endpoint}, whose rules apply. A send completes once the message has left this process,
 * which does not mean that the peer has received it, unless its flags ask for more.
 */
@ProviderType
public interface TransmitContext {
    /**
     * The general send, which the others abbreviate ({@code fi_sendmsg}, {@code fi_tsendmsg}).
     *
     * @param tag used with {@link Flags#TAGGED}
     * @param data used with {@link Flags#DATA}
     * @param flags any of those two, {@link Flags#INJECT}, {@link Flags#COMPLETION}, {@link Flags#MORE}, {@link
     *     Flags#FENCE} and a level such as {@link Flags#DELIVERY_COMPLETE}
     */
    boolean send(
            MemorySegment buffer, long offset, long length, long peer, long tag, long data, int flags, long context);

    boolean send(ByteBuffer buffer, int offset, int length, long peer, long tag, long data, int flags, long context);

    boolean send(byte[] buffer, int offset, int length, long peer, long tag, long data, int flags, long context);

    /** Sends the pieces as one message ({@code fi_sendv}). */
    boolean send(BufferList pieces, long peer, long tag, long data, int flags, long context);

    /** Sends an untagged message ({@code fi_send}). */
    default boolean send(MemorySegment buffer, long offset, long length, long peer, long context) {
        return send(buffer, offset, length, peer, 0, 0, Flags.NONE, context);
    }

    default boolean send(ByteBuffer buffer, int offset, int length, long peer, long context) {
        return send(buffer, offset, length, peer, 0, 0, Flags.NONE, context);
    }

    default boolean send(byte[] buffer, int offset, int length, long peer, long context) {
        return send(buffer, offset, length, peer, 0, 0, Flags.NONE, context);
    }

    /** Sends a tagged message ({@code fi_tsend}). */
    default boolean sendTagged(MemorySegment buffer, long offset, long length, long peer, long tag, long context) {
        return send(buffer, offset, length, peer, tag, 0, Flags.TAGGED, context);
    }

    default boolean sendTagged(ByteBuffer buffer, int offset, int length, long peer, long tag, long context) {
        return send(buffer, offset, length, peer, tag, 0, Flags.TAGGED, context);
    }

    default boolean sendTagged(byte[] buffer, int offset, int length, long peer, long tag, long context) {
        return send(buffer, offset, length, peer, tag, 0, Flags.TAGGED, context);
    }

    /** Sends a small untagged message with {@link Flags#INJECT} ({@code fi_inject}). */
    default boolean inject(MemorySegment buffer, long offset, long length, long peer) {
        return send(buffer, offset, length, peer, 0, 0, Flags.INJECT, 0);
    }

    default boolean inject(ByteBuffer buffer, int offset, int length, long peer) {
        return send(buffer, offset, length, peer, 0, 0, Flags.INJECT, 0);
    }

    default boolean inject(byte[] buffer, int offset, int length, long peer) {
        return send(buffer, offset, length, peer, 0, 0, Flags.INJECT, 0);
    }

    /** Sends a small tagged message with {@link Flags#INJECT} ({@code fi_tinject}). */
    default boolean injectTagged(MemorySegment buffer, long offset, long length, long peer, long tag) {
        return send(buffer, offset, length, peer, tag, 0, Flags.TAGGED | Flags.INJECT, 0);
    }

    default boolean injectTagged(ByteBuffer buffer, int offset, int length, long peer, long tag) {
        return send(buffer, offset, length, peer, tag, 0, Flags.TAGGED | Flags.INJECT, 0);
    }

    default boolean injectTagged(byte[] buffer, int offset, int length, long peer, long tag) {
        return send(buffer, offset, length, peer, tag, 0, Flags.TAGGED | Flags.INJECT, 0);
    }
}
