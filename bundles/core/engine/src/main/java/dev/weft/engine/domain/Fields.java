package dev.weft.engine.domain;

import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

final class Fields {
    private Fields() {}

    /** A handle on a field of the class that made the lookup. */
    static VarHandle handle(MethodHandles.Lookup lookup, String name, Class<?> type) {
        return ConstantBootstraps.fieldVarHandle(lookup, name, VarHandle.class, lookup.lookupClass(), type);
    }
}
