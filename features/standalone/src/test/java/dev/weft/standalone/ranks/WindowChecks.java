package dev.weft.standalone.ranks;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Group;
import mpi.Info;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Win;

/** One-sided windows. */
public final class WindowChecks extends Ranks {
    WindowChecks() throws MPIException {}

    private static IntBuffer direct(int... values) {
        return MPI.newIntBuffer(values.length).put(0, values);
    }

    private static int[] contents(IntBuffer buffer) {
        return ints(buffer.capacity(), buffer::get);
    }

    private static Win over(IntBuffer memory) throws MPIException {
        return new Win(memory, memory.capacity(), 1, MPI.INFO_NULL, WORLD);
    }

    public void fencesEndPutsAndGetsOfAnyLength() throws MPIException {
        for (int count : new int[] {1, 300_000}) {
            IntBuffer memory = direct(blank(count + 1));
            IntBuffer fetched = direct(blank(count));
            Win win = over(memory);
            win.fence(MPI.MODE_NOPRECEDE);
            win.put(direct(ints(count, i -> rank + i)), count, MPI.INT, next, 1, count, MPI.INT);
            win.put(null, count, MPI.INT, MPI.PROC_NULL, 0, count, MPI.INT);
            win.fence(0);
            assertThat(contents(memory)).isEqualTo(ints(count + 1, i -> i == 0 ? -1 : previous + i - 1));
            win.get(fetched, count, MPI.INT, next, 1, count, MPI.INT);
            win.fence(MPI.MODE_NOSUCCEED);
            assertThat(contents(fetched)).isEqualTo(ints(count, i -> rank + i));
            win.free();
        }
    }

    public void datatypesApplyOnBothSides() throws MPIException {
        IntBuffer memory = IntBuffer.wrap(blank(9));
        IntBuffer fetched = direct(blank(6));
        IntBuffer before = direct(blank(6));
        Datatype thirds = committed(Datatype.createVector(3, 1, 3, MPI.INT));
        Win win = over(memory);
        win.fence(0);
        win.put(direct(spread(1, 2, rank)), 3, spaced(), next, 2, 1, thirds);
        win.fence(0);
        win.getAccumulate(direct(spread(10, 20, 30)), 3, spaced(), before, 3, spaced(), next, 2, 1, thirds, MPI.SUM);
        win.fence(0);
        win.get(fetched, 3, spaced(), next, 2, 1, thirds);
        win.fence(0);
        assertThat(memory.array()).containsExactly(-1, -1, 11, -1, -1, 22, -1, -1, 30 + previous);
        assertThat(contents(before)).isEqualTo(spread(1, 2, rank));
        assertThat(contents(fetched)).isEqualTo(spread(11, 22, 30 + rank));
        win.free();
    }

    public void accumulatesAreAtomicAndKeepTheirOrder() throws MPIException {
        IntBuffer memory = direct(new int[5000 + size]);
        IntBuffer ones = direct(ints(5000, _ -> 1));
        IntBuffer steps = direct(ints(1500, i -> i));
        Win win = over(memory);
        win.fence(0);
        for (int i = 0; i < steps.capacity(); i++) {
            win.accumulate(MPI.slice(steps, i), 1, MPI.INT, 0, 5000 + rank, 1, MPI.INT, MPI.REPLACE);
        }
        for (int i = 0; i < 3; i++) {
            win.accumulate(ones, 5000, MPI.INT, 0, 0, 5000, MPI.INT, MPI.SUM);
        }
        win.fence(0);
        assertThat(contents(memory)).isEqualTo(ints(5000 + size, i -> rank != 0 ? 0 : i < 5000 ? 3 * size : 1499));
        win.free();
    }

    public void pairsAndComplexNumbersAccumulateToo() throws MPIException {
        IntBuffer best = direct(0, -1);
        DoubleBuffer product = MPI.newDoubleBuffer(2).put(0, 1);
        Win pairs = over(best);
        Win complex = new Win(product, 2, 1, MPI.INFO_NULL, WORLD);
        pairs.fence(0);
        complex.fence(0);
        pairs.accumulate(direct(rank == 1 ? 9 : 5, rank), 1, MPI.INT2, 0, 0, 1, MPI.INT2, MPI.MAXLOC);
        for (int i = 0; i < 2; i++) {
            complex.accumulate(
                    DoubleBuffer.wrap(new double[] {0, 2}),
                    1,
                    MPI.DOUBLE_COMPLEX,
                    0,
                    0,
                    1,
                    MPI.DOUBLE_COMPLEX,
                    MPI.PROD);
        }
        pairs.free();
        complex.free();
        if (rank == 0) {
            assertThat(contents(best)).containsExactly(9, 1);
            assertThat(product.get(0)).isEqualTo(Math.pow(-4, size));
        }
    }

    public void fetchAndOpHandsOutEachNumberOnceAndOneSwapWins() throws MPIException {
        LongBuffer word = MPI.newLongBuffer(1);
        long[] mine = new long[20];
        long[] all = new long[mine.length * size];
        int[] winners = {0};
        Win win = new Win(MPI.newLongBuffer(2), 2, 1, MPI.INFO_NULL, WORLD);
        win.lockAll(0);
        for (int i = 0; i < mine.length; i++) {
            win.fetchAndOp(word.put(0, 1), word, MPI.LONG, 0, 0, MPI.SUM);
            win.flush(0);
            mine[i] = word.get(0);
        }
        win.compareAndSwap(LongBuffer.wrap(new long[] {7}), LongBuffer.allocate(1), word, MPI.LONG, 0, 1);
        win.flushLocalAll();
        winners[0] = word.get(0) == 0 ? 1 : 0;
        win.fetchAndOp(null, word, MPI.LONG, 0, 1, MPI.NO_OP);
        win.unlockAll();
        WORLD.allGather(mine, mine.length, MPI.LONG, all, mine.length, MPI.LONG);
        WORLD.allReduce(winners, 1, MPI.INT, MPI.SUM);
        assertThat(all)
                .containsExactlyInAnyOrder(
                        IntStream.range(0, all.length).asLongStream().toArray());
        assertThat(winners).containsExactly(1);
        assertThat(word.get(0)).isEqualTo(7);
        win.free();
    }

    /** Writers keep two words equal, but only by the time that they unlock. */
    public void exclusiveLocksKeepWritersAndReadersApart() throws MPIException {
        IntBuffer memory = direct(0, 0);
        IntBuffer seen = direct(0, 0);
        Win win = over(memory);
        for (int i = 0; i < 10; i++) {
            win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
            win.rGet(seen, 1, MPI.INT, 0, 0, 1, MPI.INT).waitFor();
            win.rPut(seen.put(0, seen.get(0) + 1), 1, MPI.INT, 0, 0, 1, MPI.INT).waitFor();
            win.put(seen, 1, MPI.INT, 0, 1, 1, MPI.INT);
            win.unlock(0);
            win.lock(MPI.LOCK_SHARED, 0, 0);
            win.get(seen, 2, MPI.INT, 0, 0, 2, MPI.INT);
            win.unlock(0);
            assertThat(seen.get(0)).isEqualTo(seen.get(1));
        }
        win.free();
        assertThat(memory.get(1)).isEqualTo(rank == 0 ? 10 * size : 0);
    }

    public void unlockDeliversWhatARequestFetches() throws MPIException {
        IntBuffer before = direct(-1, -1);
        Win win = over(direct(10 + rank));
        win.lock(MPI.LOCK_SHARED, next, 0);
        Request request = win.rGetAccumulate(direct(0), 1, MPI.INT, before, 1, spaced(), next, 0, 1, MPI.INT, MPI.SUM);
        win.unlock(next);
        assertThat(contents(before)).containsExactly(10 + next, -1);
        request.waitFor();
        win.free();
    }

    public void sharedLocksAreHeldTogetherAndSyncShowsAPut() throws MPIException {
        IntBuffer memory = direct(-1, 0);
        IntBuffer before = direct(-1);
        Win win = over(memory);
        win.lockAll(0);
        WORLD.barrier();
        Request.waitAll(new Request[] {
            win.rAccumulate(direct(4), 1, MPI.INT, next, 1, 1, MPI.INT, MPI.MAX),
            win.rGetAccumulate(direct(1), 1, MPI.INT, before, 1, MPI.INT, next, 1, 1, MPI.INT, MPI.BOR)
        });
        win.put(direct(rank), 1, MPI.INT, next, 0, 1, MPI.INT);
        while (memory.get(0) == -1) {
            win.sync();
        }
        win.unlockAll();
        assertThat(contents(memory)).containsExactly(previous, 5);
        assertThat(before.get(0)).isEqualTo(4);
        win.free();
    }

    public void postAndStartPairNeighbours() throws MPIException {
        IntBuffer memory = direct(-1);
        Win win = over(memory);
        Group all = win.getGroup();
        for (int round = 0; round < 4; round++) {
            win.post(all.incl(new int[] {previous}), 0);
            assertThat(memory.get(0)).isIn(round - 1, round);
            win.start(all.incl(new int[] {next}), 0);
            refused(MPI.ERR_RMA_SYNC, "no open epoch", () -> win.get(memory, 1, MPI.INT, rank, 0, 1, MPI.INT));
            win.put(direct(round), 1, MPI.INT, next, 0, 1, MPI.INT);
            win.complete();
            if (round % 2 == 0) {
                win.waitFor();
            } else {
                while (!win.test()) {
                    Thread.onSpinWait();
                }
            }
            assertThat(memory.get(0)).isEqualTo(round);
        }
        win.free();
    }

    public void allocatedWindowIsReachedThroughItsBase() throws MPIException {
        for (int flavor : new int[] {Win.FLAVOR_PRIVATE, Win.FLAVOR_SHARED}) {
            Win win = new Win(6 + rank, 2, MPI.INFO_NULL, WORLD, MPI.newIntBuffer(0), flavor);
            win.fence(0);
            win.put(direct(rank + 1), 1, MPI.INT, next, 2, 1, MPI.INT);
            win.fence(0);
            assertThat(win.getAttr(MPI.WIN_SIZE)).isEqualTo(24 + 4 * rank);
            assertThat(win.getAttr(MPI.WIN_DISP_UNIT)).isEqualTo(8);
            assertThat(win.getAttr(MPI.WIN_BASE))
                    .isInstanceOfSatisfying(
                            ByteBuffer.class,
                            base -> assertThat(contents(base.asIntBuffer()))
                                    .isEqualTo(ints(6 + rank, i -> i == 4 ? previous + 1 : 0)));
            win.free();
        }
    }

    public void dynamicWindowReachesWhatIsAttachedNow() throws MPIException {
        IntBuffer first = direct(blank(3));
        IntBuffer second = direct(blank(2));
        IntBuffer third = direct(blank(2));
        Win win = new Win(MPI.INFO_NULL, WORLD);
        win.attach(first, 3);
        win.attach(second, 2);
        assertThat(win.getDisplacement(second)).isEqualTo(16);
        refused(MPI.ERR_ARG, "overlaps", () -> win.attach(MPI.slice(first, 1), 1));
        win.fence(0);
        win.put(direct(rank), 1, MPI.INT, next, 8, 1, MPI.INT);
        win.put(direct(rank), 1, MPI.INT, next, 20, 1, MPI.INT);
        win.fence(0);
        win.detach(first);
        win.attach(third, 2);
        win.fence(0);
        win.put(direct(rank), 1, MPI.INT, next, 0, 1, MPI.INT);
        refused(MPI.ERR_DISP, "displacements 8 to 12", () -> win.put(direct(0), 1, MPI.INT, next, 8, 1, MPI.INT));
        refused(MPI.ERR_BASE, "not attached", () -> win.detach(first));
        win.free();
        assertThat(contents(first)).containsExactly(-1, -1, previous);
        assertThat(contents(second)).containsExactly(-1, previous);
        assertThat(contents(third)).containsExactly(previous, -1);
    }

    public void windowKeepsAttributesNameAndHints() throws MPIException {
        Info info = new Info();
        info.set("no_locks", "true");
        Win win = new Win(direct(0), 0, 1, info, WORLD);
        int key = Win.createKeyval();
        win.setAttr(key, "kept");
        win.setName("edge");
        assertThat(win.getAttr(key)).isEqualTo("kept");
        win.deleteAttr(key);
        assertThat(win.getAttr(key)).isNull();
        Win.freeKeyval(key);
        refused(MPI.ERR_KEYVAL, "key " + key, () -> win.getAttr(key));
        assertThat(win.getName()).isEqualTo("edge");
        assertThat(win.getInfo().get("no_locks")).isEqualTo("true");
        refused(MPI.ERR_RMA_SYNC, "no_locks", () -> win.lockAll(0));
        win.free();
    }

    public void mistakesAreRefusedWithTheirValues() throws MPIException {
        IntBuffer data = direct(1, 2, 3);
        refused(MPI.ERR_SIZE, "size -4", () -> new Win(data, -4, 1, MPI.INFO_NULL, WORLD));
        refused(MPI.ERR_DISP, "-1", () -> new Win(data, 1, -1, MPI.INFO_NULL, WORLD));
        Win win = new Win(direct(0, 0), 5, 1, MPI.INFO_NULL, WORLD); // it ends with its buffer
        refused(MPI.ERR_RMA_SYNC, "no open epoch", () -> win.put(data, 1, MPI.INT, next, 0, 1, MPI.INT));
        refused(MPI.ERR_RMA_SYNC, "not locked", () -> win.unlock(next));
        refused(MPI.ERR_RMA_SYNC, "start has not", win::complete);
        refused(MPI.ERR_RMA_SYNC, "post has not", win::waitFor);
        refused(MPI.ERR_LOCKTYPE, "9", () -> win.lock(9, next, 0));
        refused(MPI.ERR_ASSERT, "64", () -> win.fence(64));
        refused(MPI.ERR_WIN, "not dynamic", () -> win.attach(data, 1));
        win.lock(MPI.LOCK_SHARED, next, MPI.MODE_NOCHECK);
        refused(MPI.ERR_RMA_SYNC, "locked already", () -> win.lock(MPI.LOCK_SHARED, next, 0));
        refused(MPI.ERR_RMA_SYNC, "still locked", win::free);
        refused(MPI.ERR_RANK, "rank 99", () -> win.put(data, 1, MPI.INT, 99, 0, 1, MPI.INT));
        refused(MPI.ERR_COUNT, "-3", () -> win.put(data, -3, MPI.INT, next, 0, 1, MPI.INT));
        refused(MPI.ERR_DISP, "bytes 4 to 12", () -> win.put(data, 2, MPI.INT, next, 1, 2, MPI.INT));
        refused(MPI.ERR_TRUNCATE, "8 bytes", () -> win.get(data, 1, MPI.INT, next, 0, 2, MPI.INT));
        refused(
                MPI.ERR_TYPE,
                "same predefined",
                () -> win.accumulate(data, 1, MPI.INT, next, 0, 1, MPI.FLOAT, MPI.SUM));
        IntBuffer swapped = ByteBuffer.allocate(4)
                .order(
                        ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN)
                                ? ByteOrder.LITTLE_ENDIAN
                                : ByteOrder.BIG_ENDIAN)
                .asIntBuffer();
        refused(MPI.ERR_BUFFER, "byte order", () -> win.accumulate(swapped, 1, MPI.INT, next, 0, 1, MPI.INT, MPI.SUM));
        refused(MPI.ERR_OP, "BOR", () -> win.accumulate(data, 1, MPI.FLOAT, next, 0, 1, MPI.FLOAT, MPI.BOR));
        refused(MPI.ERR_OP, "NO_OP", () -> win.accumulate(data, 1, MPI.INT, next, 0, 1, MPI.INT, MPI.NO_OP));
        win.unlock(next);
        win.free();
        refused(MPI.ERR_WIN, "freed", () -> win.fence(0));
    }
}
