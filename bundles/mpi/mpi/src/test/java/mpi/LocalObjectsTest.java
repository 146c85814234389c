package mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The objects that need no job. */
class LocalObjectsTest {
    @Test
    void groupsKeepTheOrderOfTheFirst() throws MPIException {
        Group all = new Group(new int[] {10, 11, 12, 13, 14, 15});
        Group some = all.incl(new int[] {4, 1, 2});
        Group even = all.rangeIncl(new int[][] {{4, 0, -2}});

        assertThat(Group.processesOf(even)).containsExactly(14, 12, 10);
        assertThat(Group.processesOf(Group.union(some, even))).containsExactly(14, 11, 12, 10);
        assertThat(Group.processesOf(Group.intersection(some, even))).containsExactly(14, 12);
        assertThat(Group.processesOf(all.rangeExcl(new int[][] {{1, 4, 2}}))).containsExactly(10, 12, 14, 15);
        assertThat(Group.translateRanks(some, new int[] {2, 1, MPI.PROC_NULL}, even))
                .containsExactly(1, MPI.UNDEFINED, MPI.PROC_NULL);
        assertThat(Group.compare(even, all.excl(new int[] {1, 3, 5}))).isEqualTo(MPI.SIMILAR);
        assertThat(Group.compare(even, some)).isEqualTo(MPI.UNEQUAL);
        assertThat(Group.compare(Group.difference(some, all), MPI.GROUP_EMPTY)).isEqualTo(MPI.IDENT);
        assertThatThrownBy(() -> all.incl(new int[] {1, 1})).hasMessage("rank 1 is named twice");
        assertThatThrownBy(() -> all.excl(new int[] {6})).hasMessageContaining("rank 6");
        assertThatThrownBy(() -> all.rangeIncl(new int[][] {{0, 3, 0}})).hasMessageContaining("stride 0");
    }

    @Test
    void gridsAreAsEvenAsCanBe() throws MPIException {
        assertThat(balanced(72, 0, 0)).containsExactly(9, 8);
        assertThat(balanced(16, 0, 0, 0)).containsExactly(4, 2, 2);
        assertThat(balanced(27, 0, 0, 0)).containsExactly(3, 3, 3);
        assertThat(balanced(7, 0, 0)).containsExactly(7, 1);
        assertThat(balanced(60, 0, 2, 0)).containsExactly(6, 2, 5);
        assertThatThrownBy(() -> balanced(7, 0, 3)).hasMessage("7 ranks do not make a grid of [0, 3]");
        assertThatThrownBy(() -> balanced(8, 2, 2)).isInstanceOf(MPIException.class);
    }

    private static int[] balanced(int ranks, int... dims) throws MPIException {
        CartComm.createDims(ranks, dims);
        return dims;
    }

    @Test
    void onlyPeriodicDimensionsWrap() throws MPIException {
        Grid grid = new Grid(new int[] {2, 3}, new boolean[] {false, true}, 6);
        assertThat(grid.sources(5)).containsExactly(2, MPI.PROC_NULL, 4, 3);
        assertThat(grid.shifted(5, 1, Integer.MAX_VALUE)).isEqualTo(3);
        assertThat(grid.shifted(5, 0, Integer.MAX_VALUE)).isEqualTo(MPI.PROC_NULL);
    }

    @Test
    void infoKeepsItsOrderAndCopiesAreApart() throws MPIException {
        Info info = new Info();
        info.set("b", "1");
        info.set("a", "2");
        Info copy = info.dup();
        info.delete("b");

        assertThat(List.of(copy.getKey(0), copy.getKey(1), info.getKey(0))).containsExactly("b", "a", "a");
        assertThat(info.get("b")).isNull();
        assertThatThrownBy(() -> info.delete("b")).hasMessageContaining("key b");
        assertThatThrownBy(() -> info.set("k".repeat(37), "")).hasMessageContaining("1 to 36");
        info.free();
        assertThatThrownBy(info::size).hasMessageContaining("freed");
    }

    @Test
    void contextsGoRoundAndRunOut() {
        Contexts contexts = new Contexts(19);
        int first = contexts.take();
        contexts.give(first);
        assertThat(IntStream.generate(contexts::take).limit(4)).containsExactly(3, 4, first, Contexts.NONE_LEFT);
        assertThatThrownBy(() -> contexts.check(3, new int[] {3, Contexts.NONE_LEFT}))
                .hasMessageContaining("5 communicators");
        assertThat(contexts.take()).isEqualTo(3);
    }

    @Test
    void callsBeforeInitSaySo() {
        assertThatThrownBy(MPI.COMM_WORLD::getRank)
                .isInstanceOf(MPIException.class)
                .hasMessage("MPI.Init has not been called");
    }
}
