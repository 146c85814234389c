package dev.weft.cli.perf;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.LongConsumer;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import org.jspecify.annotations.Nullable;

/** One rank's part in a workload, through the {@code mpi} package. */
final class MpiPlayer {
    private static final int TAG = 1;
    private static final int READY_TAG = 30_000;
    private static final int PAGE = 4096;

    /** A buffer as MPI is given it, once for each place of the window, and all of it as a segment. */
    private static final class Places {
        final MemorySegment memory;
        final Object[] buffers;

        Places(Plan plan, Arena arena) {
            int size = (int) Math.min(plan.bufferSize(), Integer.MAX_VALUE);
            Object whole = switch (plan.buffers()) {
                case DIRECT -> MPI.newByteBuffer(size);
                case HEAP -> new byte[size];
                default -> arena.allocate(size, PAGE);
            };
            memory = switch (whole) {
                case ByteBuffer direct -> MemorySegment.ofBuffer(direct);
                case byte[] array -> MemorySegment.ofArray(array);
                default -> (MemorySegment) whole;
            };
            memory.fill((byte) 1);
            buffers = new Object[plan.window()];
            Arrays.setAll(buffers, place -> place * plan.stride() == 0 ? whole : memory.asSlice(place * plan.stride()));
        }
    }

    private final Comm world = MPI.COMM_WORLD;
    private final Workload workload;
    private final boolean leads;
    private final int other;
    private final int size;
    private final Places out;
    private final Places in;
    private final Request[] requests;
    private final @Nullable Verifier verifier;
    private long received;

    MpiPlayer(Plan plan, int rank, Arena arena) {
        workload = plan.workload();
        leads = rank == 0;
        other = 1 - rank;
        size = (int) plan.size();
        out = new Places(plan, arena);
        in = new Places(plan, arena);
        requests = new Request[plan.window()];
        verifier = plan.verify() ? new Verifier(plan, out.memory, in.memory) : null;
    }

    /** Plays these iterations together with the other rank, and returns how many nanoseconds they took. */
    long play(long iterations) {
        meet();
        long start = System.nanoTime();
        for (long i = 0; i < iterations; i++) {
            iterate();
        }
        meet();
        return System.nanoTime() - start;
    }

    /** As {@link #play}, but reports the time of each iteration. */
    void sample(long iterations, LongConsumer nanos) {
        meet();
        long last = System.nanoTime();
        for (long i = 0; i < iterations; i++) {
            iterate();
            long now = System.nanoTime();
            nanos.accept(now - last);
            last = now;
        }
        meet();
    }

    private void meet() {
        try {
            world.barrier();
        } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    private void iterate() {
        try {
            if (workload == Workload.LATENCY) {
                pingPong();
            } else if (workload == Workload.ALLREDUCE) {
                allreduce();
            } else if (leads) {
                sendBurst(workload == Workload.MATCH);
            } else {
                receiveBurst(workload == Workload.MATCH);
            }
        } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    private void pingPong() throws MPIException {
        if (leads) {
            world.send(outgoing(0), size, MPI.BYTE, other, TAG);
        }
        world.recv(in.buffers[0], size, MPI.BYTE, other, TAG);
        if (verifier != null) {
            verifier.check(0, size, received++);
        }
        if (!leads) {
            world.send(outgoing(0), size, MPI.BYTE, other, TAG);
        }
    }

    private void sendBurst(boolean reversed) throws MPIException {
        world.recv(in.buffers[0], 1, MPI.BYTE, other, READY_TAG);
        for (int i = 0; i < requests.length; i++) {
            requests[i] = world.iSend(outgoing(i), size, MPI.BYTE, other, reversed ? requests.length - 1 - i : TAG);
        }
        Request.waitAll(requests);
    }

    private void receiveBurst(boolean reversed) throws MPIException {
        for (int i = 0; i < requests.length; i++) {
            requests[i] = world.iRecv(in.buffers[i], size, MPI.BYTE, other, reversed ? i : TAG);
        }
        world.send(out.buffers[0], 1, MPI.BYTE, other, READY_TAG);
        Request.waitAll(requests);
        if (verifier != null) {
            for (int i = 0; i < requests.length; i++) {
                verifier.check(i, size, received + (reversed ? requests.length - 1 - i : i));
            }
            received += requests.length;
        }
    }

    /** To verify, rank 0 gives a number and rank 1 twice that. */
    private void allreduce() throws MPIException {
        for (long at = 0; verifier != null && at < size; at += Double.BYTES) {
            out.memory.set(JAVA_DOUBLE_UNALIGNED, at, (leads ? 1.0 : 2.0) * (double) (received + at));
        }
        world.allReduce(out.buffers[0], in.buffers[0], size / Double.BYTES, MPI.DOUBLE, MPI.SUM);
        for (long at = 0; verifier != null && at < size; at += Double.BYTES) {
            if (in.memory.get(JAVA_DOUBLE_UNALIGNED, at) != 3.0 * (double) (received + at)) {
                throw new IllegalStateException("sum " + received + " is wrong at byte " + at);
            }
        }
        received++;
    }

    private Object outgoing(int place) {
        if (verifier != null) {
            verifier.fill(place);
        }
        return out.buffers[place];
    }
}
