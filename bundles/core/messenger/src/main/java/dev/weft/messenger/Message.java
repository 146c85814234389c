package dev.weft.messenger;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** A message that was received. */
public final class Message {
    private final Peer sender;
    private final long tag;
    private final long length;
    private final byte @Nullable [] bytes;

    Message(Peer sender, long tag, long length, byte @Nullable [] bytes) {
        this.sender = sender;
        this.tag = tag;
        this.length = length;
        this.bytes = bytes;
    }

    /** Send to this to answer. */
    public Peer sender() {
        return sender;
    }

    public long tag() {
        return tag;
    }

    public long length() {
        return length;
    }

    /**
     * The message's own array, which is yours.
     *
     * @throws IllegalStateException if it was received into a buffer
     */
    public byte[] bytes() {
        if (bytes == null) {
            throw new IllegalStateException("the message is in the buffer that its receive was given");
        }
        return bytes;
    }

    /** Those bytes as UTF-8. */
    public String text() {
        return new String(bytes(), StandardCharsets.UTF_8);
    }

    @Override
    public String toString() {
        return length + " bytes with tag " + tag + " from " + sender;
    }
}
