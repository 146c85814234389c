package dev.weft.standalone.ranks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import mpi.CartComm;
import mpi.Comm;
import mpi.DistGraphNeighbors;
import mpi.GraphComm;
import mpi.Group;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

public final class CommunicatorChecks extends Ranks {
    CommunicatorChecks() throws MPIException {}

    static int[] worldRanks(Comm comm) throws MPIException {
        int[] ranks = new int[comm instanceof Intercomm inter ? inter.getRemoteSize() : comm.getSize()];
        comm.allGather(new int[] {WORLD.getRank()}, 1, MPI.INT, ranks, 1, MPI.INT);
        return ranks;
    }

    public void duplicatesKeepMessagesApartThoughRanksHaveMadeDifferentOnes() throws MPIException {
        for (int i = 0; i < rank; i++) {
            MPI.COMM_SELF.dup().free();
        }
        Intracomm first = WORLD.iDup(), second = WORLD.dup();
        first.getRequest().waitFor();
        Request[] sends = {
            first.isSend(new int[] {1}, 1, MPI.INT, next, 0), second.isSend(new int[] {2}, 1, MPI.INT, next, 0)
        };
        int[] got = new int[1];
        second.recv(got, 1, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
        assertThat(got).containsExactly(2);
        Request receive = first.iRecv(got, 1, MPI.INT, previous, 0);
        first.free();
        receive.waitFor();
        assertThat(got).containsExactly(1);
        Request.waitAll(sends);
        assertThat(Comm.compare(second, WORLD)).isEqualTo(MPI.CONGRUENT);
        refused(MPI.ERR_COMM, "freed", first::barrier);
        refused(MPI.ERR_COMM, "COMM_WORLD", WORLD::free);
    }

    public void splitsAndGroupsOrderTheirRanks() throws MPIException {
        assertThat(worldRanks(WORLD.split(rank % 2, -rank)))
                .isEqualTo(IntStream.of(ints(size, i -> size - 1 - i))
                        .filter(r -> r % 2 == rank % 2)
                        .toArray());
        assertThat(WORLD.split(rank == 0 ? MPI.UNDEFINED : 0, 0).isNull()).isEqualTo(rank == 0);
        assertThat(Comm.compare(WORLD.splitType(Comm.TYPE_SHARED, -rank, MPI.INFO_NULL), WORLD))
                .isEqualTo(MPI.SIMILAR);
        int[] chosen = {size - 1, 0};
        Group group = WORLD.getGroup().incl(chosen);
        Intracomm created = WORLD.create(group);
        assertThat(created.isNull()).isEqualTo(group.getRank() == MPI.UNDEFINED);
        if (!created.isNull()) {
            assertThat(worldRanks(created)).isEqualTo(chosen);
            assertThat(worldRanks(WORLD.createGroup(group, 3))).isEqualTo(chosen);
        }
    }

    public void duplicatesInheritAttributesHintsAndTheHandler() throws MPIException {
        Intracomm comm = WORLD.dup();
        int key = Comm.createKeyval();
        Info info = new Info();
        info.set("hint", "yes");
        comm.setInfo(info);
        comm.setAttr(key, "value");
        comm.setErrhandler(MPI.ERRORS_RETURN);
        Comm copy = comm.clone();
        comm.deleteAttr(key);
        assertThat(comm.getAttr(key)).isNull();
        assertThat(List.of(copy.getAttr(key), copy.getInfo().get("hint"), copy.getErrhandler()))
                .containsExactly("value", "yes", MPI.ERRORS_RETURN);
        assertThat(copy.dupWithInfo(MPI.INFO_NULL).getInfo().size()).isZero();
        Comm.freeKeyval(key);
        refused(MPI.ERR_KEYVAL, "key " + key, () -> comm.getAttr(key));
        refused(MPI.ERR_KEYVAL, "predefined", () -> comm.setAttr(MPI.TAG_UB, 1));
        assertThat(MPI.INFO_ENV.get("maxprocs")).isEqualTo(Integer.toString(size));
    }

    public void gridNeighboursAreToldApartOnRingsOfOneAndTwo() throws MPIException {
        CartComm grid = WORLD.createCart(new int[] {2, 1, 1}, new boolean[] {true, true, false}, true);
        assertThat(grid.isNull()).isEqualTo(rank >= 2);
        if (rank < 2) {
            int[] got = blank(6);
            grid.dup().neighborAllToAll(ints(6, i -> 10 * rank + i), 1, MPI.INT, got, 1, MPI.INT);
            int other = 10 * (1 - rank);
            assertThat(got).containsExactly(other + 1, other, 10 * rank + 3, 10 * rank + 2, -1, -1);
            assertThat(grid.shift(2, 1).getRankDest()).isEqualTo(MPI.PROC_NULL);
            assertThat(grid.getRank(new int[] {-1, 5, 0})).isEqualTo(1);
            assertThat(worldRanks(grid.sub(new boolean[] {false, true, true}))).containsExactly(rank);
            assertThat(worldRanks(grid.sub(new boolean[] {true, false, false}))).containsExactly(0, 1);
        }
        refused(MPI.ERR_DIMS, "[" + size + ", 2]", () -> WORLD.createCart(new int[] {size, 2}, new boolean[2], false));
    }

    public void graphsDeliverAlongTheirEdges() throws MPIException {
        GraphComm ring = WORLD.createGraph(
                ints(size, i -> 2 * i + 2), ints(2 * size, i -> (i / 2 + (i % 2 == 0 ? 1 : size - 1)) % size), false);
        int[] got = blank(4);
        ring.iNeighborAllGather(new int[] {rank}, 1, MPI.INT, got, 1, spaced()).waitFor();
        assertThat(got).isEqualTo(spread(ring.getNeighbors(rank))).isEqualTo(spread(next, previous));

        int named = rank == 0 ? size : 0;
        GraphComm oneWay = WORLD.createDistGraph(
                ints(named, i -> i),
                ints(named, _ -> 1),
                ints(named, i -> (i + 1) % size),
                ints(named, i -> 50 + i),
                MPI.INFO_NULL,
                false);
        DistGraphNeighbors edges = oneWay.getDistGraphNeighbors();
        assertThat(List.of(edges.getSource(0), edges.getSourceWeight(0), edges.getDestination(0), edges.getOutDegree()))
                .containsExactly(previous, 50 + previous, next, 1);
        oneWay.neighborAllToAllv(
                new int[] {0, 70 + rank},
                new int[] {1},
                new int[] {1},
                MPI.INT,
                got,
                new int[] {1},
                new int[] {3},
                MPI.INT);
        assertThat(got[3]).isEqualTo(70 + previous);
        GraphComm adjacent =
                WORLD.createDistGraphAdjacent(new int[] {next}, new int[] {previous}, MPI.INFO_NULL, false);
        adjacent.neighborAllGatherv(new int[] {rank}, 1, MPI.INT, got, new int[] {1}, new int[] {1}, MPI.INT);
        assertThat(got[1]).isEqualTo(next);
    }

    public void intercommunicatorsJoinGroupsOfDifferentSizes() throws MPIException {
        Intracomm half = WORLD.split(rank % 2, 0);
        Intercomm inter = WORLD.createIntercomm(half, 0, 1 - rank % 2, 9);
        int[] others = IntStream.range(0, size).filter(r -> r % 2 != rank % 2).toArray();
        assertThat(worldRanks(inter.dup())).isEqualTo(others);
        across(inter, rank % 2 == 0);
        assertThat(worldRanks(inter.merge(rank % 2 == 0))).startsWith(1).endsWith((size - 1) / 2 * 2);
        assertThat(worldRanks(inter.merge(true))).containsExactlyInAnyOrder(ints(size, i -> i));
    }

    public void portsAreFoundByNameAndTurnAwayOnceClosed() throws MPIException {
        String port = rank == 0 ? Intracomm.openPort() : null;
        if (rank == 0) {
            Intracomm.publishName("../a service", port);
        }
        Intracomm half = WORLD.split(rank % 2, 0);
        String found = Intracomm.lookupName("../a service");
        Intercomm inter = rank % 2 == 0 ? half.accept(port, 0) : half.connect(found, half.getSize() - 1);
        Intracomm merged = inter.merge(false);
        across(inter, rank % 2 == 0);
        inter.disconnect();
        assertThat(Group.compare(merged.getGroup(), WORLD.getGroup())).isIn(MPI.IDENT, MPI.SIMILAR);
        merged.disconnect();
        if (rank == 0) {
            Intracomm.unpublishName("../a service", port);
            Intracomm.closePort(port);
        }
        WORLD.barrier();
        refused(MPI.ERR_NAME, "a service", () -> Intracomm.lookupName("../a service"));
        if (rank % 2 == 1) {
            refused(MPI.ERR_PORT, "port", () -> half.connect(found, 0));
        }
    }

    /** Each kind of collective, with the last rank of one side as the root. */
    static void across(Intercomm inter, boolean rootSide) throws MPIException {
        int own = inter.getRank(), here = inter.getSize(), there = inter.getRemoteSize();
        int root = !rootSide ? there - 1 : own == here - 1 ? MPI.ROOT : MPI.PROC_NULL;
        int[] one = {root == MPI.ROOT ? 42 : -1}, all = blank(there), mine = {own + 1};
        inter.barrier();
        inter.bcast(one, 1, MPI.INT, root);
        assertThat(one).containsExactly(root == MPI.PROC_NULL ? -1 : 42);
        inter.gather(mine, 1, MPI.INT, all, 1, MPI.INT, root);
        assertThat(all).isEqualTo(root == MPI.ROOT ? ints(there, i -> i + 1) : blank(there));
        inter.scatterv(all, ints(there, _ -> 1), ints(there, i -> there - 1 - i), MPI.INT, one, 1, MPI.INT, root);
        assertThat(one).containsExactly(!rootSide ? here - own : root == MPI.ROOT ? 42 : -1);
        int[] sum = blank(1);
        inter.reduce(mine, sum, 1, MPI.INT, MPI.SUM, root);
        assertThat(sum).containsExactly(root == MPI.ROOT ? there * (there + 1) / 2 : -1);
        inter.iAllReduce(mine, sum, 1, MPI.INT, MPI.MAX).waitFor();
        assertThat(sum).containsExactly(there);
        inter.reduceScatterBlock(ints(here * there, i -> i), all, there, MPI.INT, MPI.SUM);
        assertThat(all).isEqualTo(ints(there, i -> there * (own * there + i)));
        inter.allToAll(ints(there, i -> 10 * own + i), 1, MPI.INT, all, 1, MPI.INT);
        assertThat(all).isEqualTo(ints(there, i -> 10 * i + own));
    }
}
