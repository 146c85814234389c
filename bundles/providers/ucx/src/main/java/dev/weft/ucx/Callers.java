package dev.weft.ucx;

import dev.weft.engine.Slab;
import dev.weft.spi.Log;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The links that have knocked, and whose HELLO is still to come. UCX holds back a frame as long as a HELLO until both
 * workers have polled, and on shared memory the caller would never learn that this one has closed in between.
 */
final class Callers {
    private static final int MOST = 4096;

    private final Map<Long, Long> deadlines = new HashMap<>();

    /** Takes a frame from HELLO on, and returns the greeting in it, if it is one. */
    @Nullable
    Greeting hear(Slab bytes, int at, int length) {
        long word = bytes.get(at);
        if (Frame.kind(word) == Frame.KNOCK) {
            if (deadlines.size() < MOST) {
                deadlines.put(Frame.link(word), System.nanoTime() + Partings.PATIENCE_NANOS);
            }
            return null;
        }
        Greeting greeting = Greeting.read(bytes, at, length);
        if (greeting == null) {
            Log.of(UcxProvider.NAME, Log.Subsystem.EP_CTRL)
                    .log(
                            System.Logger.Level.DEBUG,
                            "dropped a greeting that is damaged, or of another version of Weft");
        } else {
            deadlines.remove(greeting.from());
        }
        return greeting;
    }

    void forgetSilent() {
        if (!deadlines.isEmpty()) {
            long now = System.nanoTime();
            deadlines.values().removeIf(deadline -> now - deadline > 0);
        }
    }

    boolean isEmpty() {
        return deadlines.isEmpty();
    }
}
