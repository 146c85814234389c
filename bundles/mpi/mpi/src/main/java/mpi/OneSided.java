package mpi;

import static java.util.Objects.requireNonNull;

import dev.weft.api.AtomicType;
import dev.weft.api.Reduction;
import dev.weft.job.Operation;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** Checks and starts the operations on a window. A null operation is one that is over already. */
final class OneSided {
    /** Where the arguments say that a call's data is, at its target. */
    record Place(int rank, int displacement, int count, Datatype type) {
        long bytes() throws MPIException {
            return size(count, type);
        }
    }

    private OneSided() {}

    static @Nullable Operation put(Window window, @Nullable Buffer origin, int count, Datatype type, Place place)
            throws MPIException {
        long length = fitting(size(count, type), place.bytes());
        Target target = locate(window, place, length);
        if (target == null) {
            return null;
        }
        MemorySegment plain = Items.plain(origin, count, type, false);
        if (plain != null) {
            return target.put(window.access, plain, length);
        }
        MemorySegment packed = packed(origin, count, type);
        return new Staged(window.comm.session, target.put(window.access, packed, length), packed, null);
    }

    static @Nullable Operation get(Window window, @Nullable Buffer origin, int count, Datatype type, Place place)
            throws MPIException {
        long length = fitting(place.bytes(), size(count, type));
        Target target = locate(window, place, length);
        if (target == null) {
            return null;
        }
        MemorySegment plain = Items.plain(origin, count, type, true);
        if (plain != null) {
            return target.get(window.access, plain, length);
        }
        Items items = Items.of(origin, count, type, true);
        MemorySegment packed = Scratch.take(length);
        return new Staged(window.comm.session, target.get(window.access, packed, length), packed, items);
    }

    /** Applies an operation at the target, and puts what was there before into {@code results}, if there are any. */
    static @Nullable Operation accumulate(
            Window window,
            @Nullable Buffer origin,
            int count,
            Datatype type,
            @Nullable Items results,
            Place place,
            Op op)
            throws MPIException {
        Arithmetic arithmetic = arithmeticOf(op, origin, place.type, results != null);
        boolean onlyReads = arithmetic == Arithmetic.NO_OP;
        long length = onlyReads ? place.bytes() : fitting(size(count, type), place.bytes());
        Basic basic = onlyReads ? elementOf(place.type, place.type) : elementOf(type, place.type);
        Target target = locate(
                window,
                place,
                results == null || place.rank == MPI.PROC_NULL ? length : fitting(length, results.bytes()));
        if (target == null) {
            return null;
        }
        // The operands are copied if there are results, since a program may name one buffer for both.
        MemorySegment plain =
                onlyReads ? MemorySegment.NULL : results == null ? Items.plain(origin, count, type, false) : null;
        MemorySegment operands = plain != null ? plain : packed(origin, count, type);
        MemorySegment before = results == null ? null : Scratch.take(length);
        AtomicType element = Arithmetic.atomicType(basic);
        Operation operation = element != null
                ? target.update(window.access, requireNonNull(arithmetic.atomic), element, operands, before, length)
                : updateUnderLock(
                        window, place, target, op, operands, before != null ? before : Scratch.take(length), length);
        if (plain == null) {
            operation = new Staged(window.comm.session, operation, operands, null);
        }
        return before == null ? operation : new Staged(window.comm.session, operation, before, results);
    }

    static @Nullable Operation compareAndSwap(Window window, Buffer origin, Buffer compared, Buffer result, Place place)
            throws MPIException {
        Datatype type = Datatype.committed(place.type);
        AtomicType element = Arithmetic.atomicType(elementOf(type, type));
        if (element == null || element.isFloating() || type.bytes != element.size()) {
            throw new MPIException(MPI.ERR_TYPE, "compareAndSwap needs one integer, byte or boolean, not " + type);
        }
        Target target = locate(window, place, type.bytes);
        if (target == null) {
            return null;
        }
        Items results = Items.of(result, 1, type, true);
        MemorySegment words = Scratch.take(3L * Long.BYTES);
        Items.of(origin, 1, type, false).pack(words, Long.BYTES);
        Items.of(compared, 1, type, false).pack(words, 2L * Long.BYTES);
        Operation swap = window.access.compareAndSwap(
                element,
                words,
                Long.BYTES,
                words,
                2L * Long.BYTES,
                words,
                0,
                target.process(),
                target.address(),
                target.key());
        return new Staged(window.comm.session, swap, words, results);
    }

    /** The kind of element that two datatypes must both be made of. */
    static Basic elementOf(Datatype own, Datatype target) throws MPIException {
        Basic basic = Datatype.committed(target).layout.basic();
        if (basic == null || basic != Datatype.committed(own).layout.basic()) {
            throw new MPIException(
                    MPI.ERR_TYPE,
                    "datatypes " + own + " and " + target + " are not made of one and the same predefined type");
        }
        return basic;
    }

    /** No atomic covers a pair or a complex number, so those are read, combined and written back under a lock. */
    private static Operation updateUnderLock(
            Window window, Place place, Target target, Op op, MemorySegment operands, MemorySegment before, long length)
            throws MPIException {
        RemoteLock.acquire(window, place.rank, Window.ACCUMULATE_LOCK, true);
        try {
            Operation fetch = target.get(window.access, before, length);
            window.comm.session.await(fetch);
            if (fetch.error() == null && op.arithmetic != Arithmetic.NO_OP) {
                MemorySegment after = Scratch.take(length);
                MemorySegment.copy(operands, 0, after, 0, length);
                if (op.arithmetic != Arithmetic.REPLACE) {
                    combine(window.comm, before, after, length, Op.reduction(op, place.type));
                }
                window.finish(target.put(window.access, after, length));
                Scratch.give(after);
            }
            return fetch;
        } finally {
            RemoteLock.release(window, place.rank, Window.ACCUMULATE_LOCK, true);
        }
    }

    private static void combine(
            Communicator comm, MemorySegment left, MemorySegment right, long length, Reduction reduction) {
        comm.session.lock();
        try {
            comm.collectives().combine(left, 0, right, 0, length / reduction.elementSize(), reduction);
        } finally {
            comm.session.unlock();
        }
    }

    private static Arithmetic arithmeticOf(Op op, @Nullable Buffer origin, Datatype type, boolean fetches)
            throws MPIException {
        Arithmetic arithmetic = op == null ? null : op.arithmetic;
        if (arithmetic == null || (arithmetic == Arithmetic.NO_OP && !fetches)) {
            throw new MPIException(
                    MPI.ERR_OP, "a window takes only predefined operations, and MPI.NO_OP only where it fetches");
        }
        if (arithmetic != Arithmetic.REPLACE && arithmetic != Arithmetic.NO_OP) {
            Reductions.reduction(op, type, origin, null); // refuses a type or a byte order that does not suit it
        }
        return arithmetic;
    }

    /** Returns null if there is nothing to do. */
    private static @Nullable Target locate(Window window, Place place, long length) throws MPIException {
        if (place.rank == MPI.PROC_NULL) {
            return null;
        }
        Checks.rank(place.rank, window.size());
        window.epochs.checkAccess(place.rank);
        if (length == 0) {
            return null;
        }
        window.awaitRoom();
        return window.locate(place.rank, place.displacement, place.count, place.type.layout, length);
    }

    private static MemorySegment packed(@Nullable Buffer buffer, int count, Datatype type) throws MPIException {
        Items items = Items.of(buffer, count, type, false);
        MemorySegment packed = Scratch.take(items.bytes());
        items.pack(packed, 0);
        return packed;
    }

    private static long size(int count, Datatype type) throws MPIException {
        Checks.count(count);
        return Math.multiplyExact(Datatype.committed(type).bytes, count);
    }

    private static long fitting(long length, long room) throws MPIException {
        if (length > room) {
            throw new MPIException(
                    MPI.ERR_TRUNCATE,
                    length + " bytes do not fit into the " + room + " that their destination's count and type give");
        }
        return length;
    }
}
