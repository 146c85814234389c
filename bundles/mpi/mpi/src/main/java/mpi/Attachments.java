package mpi;

import static java.util.Objects.requireNonNull;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.job.Exposure;
import dev.weft.job.Job;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;

/**
 * The memory of a dynamic window. A displacement is an int, which holds no address, so each buffer gets the lowest free range of
 * displacements. Origins read a table of these ranges before each operation.
 *
 * <p>An entry is a range, an address and a key. The range is one word, written last and cleared first, so an entry that
 * changes while it is read cannot be taken for another.
 */
final class Attachments {
    private static final int MOST = 64, WORDS = 3, RANGE = 0, ADDRESS = 1, KEY = 2;
    static final int BYTES = MOST * WORDS * Long.BYTES;

    private static final VarHandle WORD = ValueLayout.JAVA_LONG.arrayElementVarHandle();

    private record Attached(MemorySegment memory, int entry, Exposure exposure) {}

    private final Job job;
    private final MemorySegment table;
    private final TreeMap<Integer, Attached> byDisplacement = new TreeMap<>();
    private final BitSet entries = new BitSet();

    Attachments(Job job, MemorySegment table) {
        this.job = job;
        this.table = table;
    }

    synchronized void attach(MemorySegment memory) throws MPIException {
        long start = 0, length = memory.byteSize();
        for (Map.Entry<Integer, Attached> taken : byDisplacement.entrySet()) {
            MemorySegment other = taken.getValue().memory;
            if (other.asOverlappingSlice(memory).isPresent()) {
                throw new MPIException(
                        MPI.ERR_ARG, "the buffer overlaps the one that is attached at displacement " + taken.getKey());
            }
            if (start + Math.max(1, length) > taken.getKey()) {
                start = Math.ceilDiv(taken.getKey() + Math.max(1, other.byteSize()), Long.BYTES) * Long.BYTES;
            }
        }
        int entry = entries.nextClearBit(0);
        if (entry == MOST || start + length > Integer.MAX_VALUE) {
            throw new MPIException(
                    MPI.ERR_SIZE,
                    "cannot attach " + length + " bytes more: a window has room for " + MOST + " buffers and 2 GiB");
        }
        Exposure exposure = job.expose(memory);
        entries.set(entry);
        byDisplacement.put((int) start, new Attached(memory, entry, exposure));
        publish(entry, ADDRESS, exposure.address());
        publish(entry, KEY, exposure.key());
        publish(entry, RANGE, (start << Integer.SIZE) | length);
    }

    synchronized int displacementOf(MemorySegment memory) throws MPIException {
        for (Map.Entry<Integer, Attached> each : byDisplacement.entrySet()) {
            MemorySegment attached = each.getValue().memory;
            if (attached.address() == memory.address() && attached.heapBase().equals(memory.heapBase())) {
                return each.getKey();
            }
        }
        throw new MPIException(MPI.ERR_BASE, "the buffer is not attached to this window");
    }

    synchronized void detach(MemorySegment memory) throws MPIException {
        withdraw(requireNonNull(byDisplacement.remove(displacementOf(memory))));
    }

    synchronized void detachAll() {
        byDisplacement.values().forEach(this::withdraw);
        byDisplacement.clear();
    }

    /** Finds the buffer that holds these bytes at a rank. The result's address is that of displacement 0. */
    static Target locate(Window window, int rank, long first, long end) throws MPIException {
        long[] words = new long[MOST * WORDS];
        MemorySegment copy = MemorySegment.ofArray(words);
        Target table = new Target(
                window.process(rank), window.controlAddress(rank) + Window.TABLE, window.controlKey(rank), null);
        window.finish(table.update(window.access, AtomicOperation.READ, AtomicType.INT64, copy, copy, BYTES));
        for (int at = 0; at < words.length; at += WORDS) {
            long start = words[at + RANGE] >> Integer.SIZE;
            if (first >= start && end <= start + (int) words[at + RANGE]) {
                return new Target(table.process(), words[at + ADDRESS] - start, words[at + KEY], null);
            }
        }
        throw new MPIException(
                MPI.ERR_DISP, "rank " + rank + " has no buffer attached at displacements " + first + " to " + end);
    }

    private void withdraw(Attached attached) {
        publish(attached.entry, RANGE, 0);
        entries.clear(attached.entry);
        attached.exposure.close();
    }

    private void publish(int entry, int word, long value) {
        WORD.setVolatile(table, 0L, (long) entry * WORDS + word, value);
    }
}
