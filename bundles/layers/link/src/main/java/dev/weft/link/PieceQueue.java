package dev.weft.link;

import java.util.ArrayDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Long transfers, cut into numbered pieces. Both sides queue the same transfers in the same order, so a piece needs to say
 * nothing but its number.
 */
final class PieceQueue<T extends PieceQueue.Load> {
    /** After a change of path, a transfer goes on from the start of a piece. */
    static final int PIECE = 1 << 20;

    /** One transfer. */
    abstract static class Load {
        long length;
        long started;
        long confirmed;

        /** The length of the piece that starts next. */
        final int nextLength() {
            return (int) Math.min(PIECE, length - started);
        }
    }

    private final ArrayDeque<T> allStarted = new ArrayDeque<>(0);
    private final ArrayDeque<T> waiting = new ArrayDeque<>(0);
    private int started;
    private int confirmed;
    private long bytesUnderWay;

    void add(T load, long length) {
        load.length = length;
        load.started = 0;
        load.confirmed = 0;
        waiting.add(load);
    }

    boolean isEmpty() {
        return allStarted.isEmpty() && waiting.isEmpty();
    }

    /** The transfer of the piece that starts next. */
    @Nullable
    T next() {
        return waiting.peekFirst();
    }

    /** The number of the piece that starts next. */
    int started() {
        return started;
    }

    int confirmed() {
        return confirmed;
    }

    long bytesUnderWay() {
        return bytesUnderWay;
    }

    void start() {
        T load = waiting.getFirst();
        bytesUnderWay += load.nextLength();
        load.started += load.nextLength();
        started++;
        if (load.started == load.length) {
            allStarted.add(waiting.removeFirst());
        }
    }

    /** Counts the oldest piece under way as arrived, and returns its transfer if that is now whole. */
    @Nullable
    T confirm() {
        T load = allStarted.isEmpty() ? waiting.getFirst() : allStarted.getFirst();
        long length = Math.min(PIECE, load.length - load.confirmed);
        bytesUnderWay -= length;
        load.confirmed += length;
        confirmed++;
        return load.confirmed == load.length ? allStarted.removeFirst() : null;
    }

    /** Takes back the pieces that are under way. */
    void rewind() {
        while (!allStarted.isEmpty()) {
            waiting.addFirst(allStarted.removeLast());
        }
        waiting.forEach(load -> load.started = load.confirmed);
        started = confirmed;
        bytesUnderWay = 0;
    }

    void clear(Consumer<T> action) {
        rewind();
        while (!waiting.isEmpty()) {
            action.accept(waiting.removeFirst());
        }
    }
}
