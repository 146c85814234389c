package mpi;

import dev.weft.api.Reduction;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The plans of reductions. Across an intercommunicator, each group reduces to its rank 0, which sends the result over. */
final class Reductions {
    private Reductions() {}

    static void reduce(
            Call call,
            boolean inPlace,
            @Nullable Object sendbuf,
            @Nullable Object recvbuf,
            int count,
            Datatype type,
            Op op,
            int root)
            throws MPIException {
        boolean isRoot = call.comm.isRoot(root);
        if (!call.comm.isInter()) {
            Reduction reduction = reduction(op, type, sendbuf, recvbuf);
            MemorySegment out = isRoot ? call.staging.output(recvbuf, count, type, inPlace) : null;
            MemorySegment in = isRoot && inPlace ? null : call.staging.input(sendbuf, count, type);
            call.include(call.group().reduce(in, 0, out, 0, elements(count, type, reduction), reduction, root));
        } else if (root == MPI.PROC_NULL) {
            call.beginExchange();
        } else if (isRoot) {
            call.exchange(Shares.NONE, new Items[] {Items.of(recvbuf, count, type, true)});
        } else {
            reduceAndSend(call, sendbuf, count, type, op, root, root + 1);
        }
    }

    static void allReduce(
            Call call,
            boolean inPlace,
            @Nullable Object sendbuf,
            @Nullable Object recvbuf,
            int count,
            Datatype type,
            Op op)
            throws MPIException {
        if (Rootless.isInter(call, inPlace)) {
            Items result = Items.of(recvbuf, count, type, true);
            reduceAndSend(call, sendbuf, count, type, op, 0, call.comm.peers.size());
            call.receive(result, 0);
            return;
        }
        Reduction reduction = reduction(op, type, sendbuf, recvbuf);
        MemorySegment out = call.staging.output(recvbuf, count, type, inPlace);
        MemorySegment in = inPlace ? null : call.staging.input(sendbuf, count, type);
        call.include(call.group().allreduce(in, 0, out, 0, elements(count, type, reduction), reduction));
    }

    static void reduceScatterBlock(
            Call call,
            boolean inPlace,
            @Nullable Object sendbuf,
            @Nullable Object recvbuf,
            int count,
            Datatype type,
            Op op)
            throws MPIException {
        int[] counts = new int[call.comm.local.size()];
        Arrays.fill(counts, count);
        reduceScatter(call, inPlace, sendbuf, recvbuf, counts, type, op);
    }

    static void reduceScatter(
            Call call,
            boolean inPlace,
            @Nullable Object sendbuf,
            @Nullable Object recvbuf,
            int[] counts,
            Datatype type,
            Op op)
            throws MPIException {
        Reduction reduction = reduction(op, type, sendbuf, recvbuf);
        int rank = call.comm.rank;
        long[] elements = new long[call.comm.local.size()];
        Checks.entries("the array of counts", counts, elements.length);
        long total = 0, before = 0;
        for (int i = 0; i < elements.length; i++) {
            Checks.count(counts[i]);
            elements[i] = elements(counts[i], type, reduction);
            before += i < rank ? counts[i] : 0;
            total += counts[i];
        }
        if (Rootless.isInter(call, inPlace)) {
            // The other group does not know these counts, so it sends everything.
            Items result = Items.of(recvbuf, counts[rank], type, true);
            reduceAndSend(call, sendbuf, total, type, op, 0, call.comm.peers.size());
            MemorySegment whole = call.staging.borrow(total * type.bytes);
            call.staging.deliverLater(result, whole, before * type.bytes);
            call.receive(Items.of(whole, total * type.bytes, MPI.BYTE, true), 0);
            return;
        }
        MemorySegment out = call.staging.output(recvbuf, inPlace ? total : counts[rank], type, inPlace);
        MemorySegment in = inPlace ? null : call.staging.input(sendbuf, total, type);
        call.include(call.group().reduceScatter(in, 0, out, 0, elements, reduction));
    }

    static void scan(
            Call call,
            boolean inPlace,
            @Nullable Object sendbuf,
            @Nullable Object recvbuf,
            int count,
            Datatype type,
            Op op)
            throws MPIException {
        Reduction reduction = reduction(op, type, sendbuf, recvbuf);
        MemorySegment out = call.staging.output(recvbuf, count, type, inPlace);
        MemorySegment in = inPlace ? null : call.staging.input(sendbuf, count, type);
        call.include(call.group().scan(in, 0, out, 0, elements(count, type, reduction), reduction));
    }

    static void exScan(
            Call call,
            boolean inPlace,
            @Nullable Object sendbuf,
            @Nullable Object recvbuf,
            int count,
            Datatype type,
            Op op)
            throws MPIException {
        Reduction reduction = reduction(op, type, sendbuf, recvbuf);
        boolean hasResult = inPlace || call.comm.rank > 0;
        MemorySegment out = hasResult ? call.staging.output(recvbuf, count, type, inPlace) : null;
        MemorySegment in = inPlace ? null : call.staging.input(sendbuf, count, type);
        call.include(call.group()
                .exclusiveScan(
                        in,
                        0,
                        out != null ? out : call.staging.borrow(count * type.bytes),
                        0,
                        elements(count, type, reduction),
                        reduction));
    }

    static void reduceLocal(
            Call call, @Nullable Object inBuf, @Nullable Object inOutBuf, int count, Datatype type, Op op)
            throws MPIException {
        Reduction reduction = reduction(op, type, inBuf, inOutBuf);
        MemorySegment right = call.staging.output(inOutBuf, count, type, true);
        call.group()
                .combine(
                        call.staging.input(inBuf, count, type),
                        0,
                        right,
                        0,
                        elements(count, type, reduction),
                        reduction);
    }

    /** Reduces within the local group, and sends the result to the peers from {@code first} to before {@code end}. */
    private static void reduceAndSend(
            Call call, @Nullable Object buf, long count, Datatype type, Op op, int first, int end) throws MPIException {
        Reduction reduction = reduction(op, type, buf, null);
        MemorySegment in = call.staging.input(buf, count, type);
        MemorySegment out = call.comm.rank == 0 ? call.staging.borrow(count * type.bytes) : null;
        call.include(call.group().reduce(in, 0, out, 0, elements(count, type, reduction), reduction, 0));
        call.beginExchange();
        if (out != null) {
            Items result = Items.of(out, count * type.bytes, MPI.BYTE, false);
            call.afterGroup(_ -> IntStream.range(first, end).forEach(peer -> call.send(result, peer)));
        }
    }

    static Reduction reduction(Op op, Datatype type, @Nullable Object in, @Nullable Object out) throws MPIException {
        if (isSwapped(in) || isSwapped(out)) {
            throw new MPIException(
                    MPI.ERR_BUFFER,
                    "a reduction needs numbers in the host's byte order; use MPI.newIntBuffer and its kin");
        }
        return Op.reduction(op, type);
    }

    /** The order of a byte buffer says nothing certain of what it holds. */
    private static boolean isSwapped(@Nullable Object buf) {
        ByteOrder order = buf instanceof IntBuffer ints
                ? ints.order()
                : buf instanceof DoubleBuffer doubles
                        ? doubles.order()
                        : buf instanceof LongBuffer longs
                                ? longs.order()
                                : buf instanceof FloatBuffer floats
                                        ? floats.order()
                                        : buf instanceof ShortBuffer shorts
                                                ? shorts.order()
                                                : buf instanceof CharBuffer chars ? chars.order() : null;
        return order != null && !order.equals(ByteOrder.nativeOrder());
    }

    private static long elements(long count, Datatype type, Reduction reduction) {
        long size = reduction.elementSize();
        return type.bytes == size ? count : count * (type.bytes / size);
    }
}
