package dev.weft.standalone.ranks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Request;

public final class ThreadChecks extends Ranks {
    private static final int THREADS = 3;

    ThreadChecks() throws MPIException {}

    private interface Work {
        void run(int thread) throws Exception;
    }

    private static void together(Work work) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(
                THREADS, Thread.ofPlatform().daemon().factory());
        var ended = new ExecutorCompletionService<Integer>(pool);
        IntStream.range(0, THREADS).forEach(thread -> {
            var _ = ended.submit(() -> {
                work.run(thread);
                return thread;
            });
        });
        for (int i = 0; i < THREADS; i++) {
            ended.take().get();
        }
        pool.shutdown();
    }

    public void threadsMakeAndUseCommunicatorsAtOnce() throws Exception {
        assertThat(MPI.queryThread()).isEqualTo(MPI.THREAD_MULTIPLE);
        Intracomm[] parents = {WORLD.dup(), WORLD.dup(), WORLD.dup()};
        together(thread -> {
            assertThat(MPI.isThreadMain()).isFalse();
            for (int round = 0; round < 15; round++) {
                Intracomm comm = parents[thread].dup();
                int[] sum = spread(thread, round), got = blank(2);
                Request request = comm.iAllReduce(sum, 2, spaced(), MPI.SUM);
                WORLD.sendRecv(new int[] {round}, 1, MPI.INT, next, thread, got, 1, spaced(), previous, thread);
                request.waitFor();
                assertThat(sum).isEqualTo(spread(size * thread, size * round));
                assertThat(got).isEqualTo(spread(round));
                comm.free();
            }
        });
    }

    public void eachMessageIsClaimedByOneThread() throws Exception {
        Set<Integer> seen = ConcurrentHashMap.newKeySet();
        together(thread -> {
            for (int round = 0; round < 30; round++) {
                int length = 1 + THREADS * round + thread;
                Request send = WORLD.iSend(ints(length, _ -> length), length, MPI.INT, next, 0);
                Message message = new Message();
                int[] got = new int[message.mProbe(previous, 0, WORLD).getCount(MPI.INT)];
                message.mRecv(got, got.length, MPI.INT);
                assertThat(got).containsOnly(got.length);
                seen.add(got.length);
                send.waitFor();
            }
        });
        assertThat(seen).hasSize(30 * THREADS);
    }
}
