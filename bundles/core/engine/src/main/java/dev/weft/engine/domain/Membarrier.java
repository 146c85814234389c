package dev.weft.engine.domain;

import dev.weft.spi.Fragment;
import java.lang.invoke.MethodHandle;

/** Makes every running thread of this process pass a memory fence, so that those threads need none of their own. */
final class Membarrier {
    private static final Fragment FRAGMENT = new Fragment("weft_engine", Membarrier.class);
    private static final MethodHandle FENCE = FRAGMENT.function("weft_membarrier");

    static final boolean AVAILABLE = succeeds(FRAGMENT.function("weft_membarrier_register"));

    private Membarrier() {}

    static void fenceAllThreads() {
        if (!succeeds(FENCE)) {
            throw new IllegalStateException("membarrier failed although this process is registered for it");
        }
    }

    private static boolean succeeds(MethodHandle call) {
        try {
            return (long) call.invokeExact() == 0;
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }
}
