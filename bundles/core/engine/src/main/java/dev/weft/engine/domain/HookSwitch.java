package dev.weft.engine.domain;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;

/**
 * Whether any endpoint has hooks. The JIT takes a call site's target for a constant, and compiles again when it changes.
 * So while there are none, even if there once were, the code that serves them is not in the program at all.
 */
final class HookSwitch {
    private static final MethodHandle OFF = MethodHandles.zero(int.class);
    private static final MutableCallSite STATE = new MutableCallSite(OFF);

    private static int hookedEndpoints;

    private HookSwitch() {}

    /** Called inside a gate, which orders it after the change that concerns that domain. */
    @SuppressWarnings("ReferenceEquality")
    static boolean isOn() {
        return STATE.getTarget() != OFF;
    }

    static synchronized void count(int change) {
        hookedEndpoints += change;
        if (isOn() != hookedEndpoints > 0) {
            STATE.setTarget(hookedEndpoints > 0 ? MethodHandles.constant(int.class, 1) : OFF);
        }
    }
}
