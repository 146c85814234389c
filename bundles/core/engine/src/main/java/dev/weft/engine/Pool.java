package dev.weft.engine;

import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Reused objects, each known by a small number so that structures can link them without storing references. */
public final class Pool<T> {
    private final IntFunction<T> factory;
    private Object[] items = {};

    /** A stack: the numbers from {@code inUse} on are free. */
    private int[] ids = {};

    private int inUse;

    /** The factory makes the object with a given number. */
    public Pool(IntFunction<T> factory) {
        this.factory = factory;
    }

    public int inUse() {
        return inUse;
    }

    /** How many objects exist, in use or not. Their numbers are below this. */
    public int size() {
        return items.length;
    }

    @SuppressWarnings("unchecked")
    public T get(int id) {
        return (T) items[id];
    }

    /** The object with a number that came from a peer, or null if there is none. */
    public @Nullable T find(long id) {
        return id >= 0 && id < items.length ? get((int) id) : null;
    }

    public T take() {
        if (inUse == ids.length) {
            grow();
        }
        return get(ids[inUse++]);
    }

    public void give(int id) {
        ids[--inUse] = id;
    }

    private void grow() {
        int size = Math.max(8, 2 * inUse);
        items = Arrays.copyOf(items, size);
        ids = Arrays.copyOf(ids, size);
        for (int id = inUse; id < size; id++) {
            items[id] = factory.apply(id);
            ids[id] = id;
        }
    }
}
