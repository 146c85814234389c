package dev.weft.engine;

import org.osgi.annotation.versioning.ConsumerType;

/** A transport's claim on a message that waits at its sender. */
@ConsumerType
public interface Announcement {
    /**
     * Starts moving the bytes. It is called at most once, perhaps within {@link Sink#announce}. If the sender has gone,
     * the target fails: dropping the message would let a later one take its place.
     */
    void fetch(Inbound target);
}
