package dev.weft.libfabric;

import dev.weft.engine.Pool;
import dev.weft.libfabric.Abi.FiContext2;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The works of one endpoint. Each has a context in native memory, and behind that its number. */
final class Works {
    private static final int STRIDE = FiContext2.SIZEOF + Long.BYTES;
    private static final int PER_PAGE = 56;

    private final List<MemorySegment> pages = new ArrayList<>();
    private final Pool<Work> pool;

    Works(Port port) {
        pool = new Pool<>(id -> new Work(port, id, newContext(id)));
    }

    Work take() {
        return pool.take();
    }

    void give(Work work) {
        work.clear();
        pool.give(work.id);
    }

    /** The work whose context the library has given back. */
    Work of(long nativeContext) {
        return pool.get((int) Raw.get(nativeContext + FiContext2.SIZEOF));
    }

    /** The same for a failure, in which some providers give a pointer of their own, or none. */
    @Nullable
    Work find(long nativeContext) {
        for (int page = 0; page < pages.size(); page++) {
            long offset = nativeContext - pages.get(page).address();
            if (offset >= 0 && offset < PER_PAGE * STRIDE && offset % STRIDE == 0) {
                return pool.find((long) page * PER_PAGE + offset / STRIDE);
            }
        }
        return null;
    }

    int size() {
        return pool.size();
    }

    Work get(int id) {
        return pool.get(id);
    }

    /** Those in a state, receives in the order of posting. */
    List<Work> in(Work.State state) {
        return all().filter(work -> work.state == state)
                .sorted(Comparator.comparingLong(work -> work.turn))
                .toList();
    }

    Stream<Work> all() {
        return IntStream.range(0, pool.size()).mapToObj(pool::get);
    }

    private long newContext(int id) {
        if (id % PER_PAGE == 0) {
            pages.add(Arena.ofAuto().allocate((long) PER_PAGE * STRIDE, Long.BYTES));
        }
        long context = pages.getLast().address() + (long) (id % PER_PAGE) * STRIDE;
        Raw.set(context + FiContext2.SIZEOF, id);
        return context;
    }
}
