package dev.weft.ucx;

import static java.lang.foreign.ValueLayout.ADDRESS;

import dev.weft.spi.Fragment;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** The functions of weft_ucx.c. Its code stays mapped for as long as any worker of this bundle is reachable. */
final class UcxFragment {
    private static final Fragment FRAGMENT = new Fragment("weft_ucx", UcxFragment.class);
    private static final MethodHandle FREE = FRAGMENT.function("weft_ucx_free", ADDRESS);

    static final long ON_MESSAGE = callback("weft_ucx_on_message");
    static final long ON_FAILURE = callback("weft_ucx_on_failure");

    private UcxFragment() {}

    static boolean isLoaded() {
        return FRAGMENT.isLoaded();
    }

    static void free(MemorySegment inbox) {
        try {
            var _ = (long) FREE.invokeExact(inbox);
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }

    private static long callback(String getter) {
        try {
            return (long) FRAGMENT.function(getter).invokeExact();
        } catch (Throwable thrown) {
            throw Fragment.unchecked(thrown);
        }
    }
}
