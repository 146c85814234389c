package dev.weft.engine.system;

import static java.lang.foreign.ValueLayout.ADDRESS;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The environment as C sees it. {@code setenv} frees the array that another thread's {@code getenv} may be reading, so a
 * change makes a new array here, and frees none.
 */
@SuppressWarnings("restricted")
final class Environment {
    /** The arrays and strings made so far, for reuse, so that repeating a change takes no more memory. */
    private static final Map<List<MemorySegment>, MemorySegment> ARRAYS = new HashMap<>();

    private static final Map<String, MemorySegment> ENTRIES = new HashMap<>();

    private final MemorySegment environ;

    Environment(Libc libc) {
        environ = libc.symbol(MemorySegment.NULL, "environ").reinterpret(ADDRESS.byteSize());
    }

    /** Sets variables, or removes those whose value is null. Returns the change that undoes it. */
    Map<String, @Nullable String> change(Map<String, ? extends @Nullable String> variables) {
        Map<String, @Nullable String> before = new HashMap<>();
        variables.keySet().forEach(name -> before.put(name, null));
        List<MemorySegment> entries = new ArrayList<>();
        MemorySegment current = environ.get(ADDRESS, 0).reinterpret(Long.MAX_VALUE);
        for (int i = 0; current.getAtIndex(ADDRESS, i).address() != 0; i++) {
            MemorySegment entry = current.getAtIndex(ADDRESS, i);
            String[] parts = Libc.text(entry).split("=", 2);
            if (parts.length == 2 && variables.containsKey(parts[0])) {
                before.put(parts[0], parts[1]);
            } else {
                entries.add(entry);
            }
        }
        variables.forEach((name, value) -> {
            if (value != null) {
                entries.add(ENTRIES.computeIfAbsent(name + "=" + value, Arena.global()::allocateFrom));
            }
        });
        MemorySegment array =
                ARRAYS.computeIfAbsent(entries, _ -> Arena.global().allocate(ADDRESS, entries.size() + 1L));
        for (int i = 0; i < entries.size(); i++) {
            array.setAtIndex(ADDRESS, i, entries.get(i)); // also in a reused one, which C may have edited
        }
        VarHandle.releaseFence();
        environ.set(ADDRESS, 0, array);
        return before;
    }
}
