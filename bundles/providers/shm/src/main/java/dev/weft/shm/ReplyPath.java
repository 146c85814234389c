package dev.weft.shm;

import org.jspecify.annotations.Nullable;

/**
 * Ties a peer's two connections together for one purpose. A message is often answered, so its arrival starts the fetch
 * of the cache line that an answer would go to, and that wait then overlaps the program's work.
 */
final class ReplyPath {
    private @Nullable RingWriter ring;

    void use(@Nullable RingWriter ring) {
        this.ring = ring;
    }

    void prefetch() {
        if (ring != null) {
            ring.prefetch();
        }
    }
}
