package dev.weft.spi;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers another view of each buffer, so that a program that reuses its buffers causes no allocation. A view refers
 * to its buffer, so both are held weakly and a collection empties the cache. Not thread-safe.
 */
public final class ViewCache<B, V> {
    private static final int MOST_SLOTS = 1 << 16;
    private static final int PROBES = 8;

    private record Entry<B, V>(B buffer, V view) {}

    private final Function<B, V> viewer;
    private List<@Nullable WeakReference<Entry<B, V>>> slots = emptySlots(PROBES);

    public ViewCache(Function<B, V> viewer) {
        this.viewer = viewer;
    }

    @SuppressWarnings("ReferenceEquality") // equal contents do not make two buffers the same memory
    public V viewOf(B buffer) {
        int home = System.identityHashCode(buffer);
        for (int probe = 0; probe < PROBES; probe++) {
            int slot = (home + probe) & (slots.size() - 1);
            WeakReference<Entry<B, V>> reference = slots.get(slot);
            Entry<B, V> entry = reference == null ? null : reference.get();
            if (entry == null) {
                return remember(buffer, slot);
            }
            if (entry.buffer() == buffer) {
                return entry.view();
            }
        }
        if (slots.size() < MOST_SLOTS) {
            slots = emptySlots(slots.size() * 2);
        }
        return remember(buffer, home & (slots.size() - 1));
    }

    private V remember(B buffer, int slot) {
        V view = viewer.apply(buffer);
        slots.set(slot, new WeakReference<>(new Entry<>(buffer, view)));
        return view;
    }

    private static <T> List<@Nullable T> emptySlots(int count) {
        return new ArrayList<>(Collections.<@Nullable T>nCopies(count, null));
    }
}
