package dev.weft.standalone.ranks;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.List;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

public final class MessageChecks extends Ranks {
    MessageChecks() throws MPIException {}

    public void everyKindOfBufferCarriesEverySize() throws MPIException {
        for (int count : new int[] {0, 1, 100, 5000, 300_000}) {
            int[] data = ints(count, i -> 7 * i + rank),
                    expected = ints(count, i -> 7 * i + previous),
                    array = new int[count];
            IntBuffer direct = MPI.newIntBuffer(count);
            Request receive = WORLD.iRecv(direct, count, MPI.INT, previous, 1);
            WORLD.send(data, count, MPI.INT, next, 1);
            assertThat(receive.waitStatus().getCount(MPI.INT)).isEqualTo(count);
            direct.get(array);
            assertThat(array).isEqualTo(expected);

            receive = WORLD.iRecv(array, count, MPI.INT, next, 2);
            Request.waitAll(new Request[] {WORLD.isSend(direct, count, MPI.INT, previous, 2), receive});
            assertThat(array).isEqualTo(data);

            WORLD.sendRecvReplace(MemorySegment.ofArray(array), count, MPI.INT, next, 3, previous, 3);
            assertThat(array).isEqualTo(expected);
        }
        boolean[] flags = new boolean[3];
        WORLD.sendRecv(new boolean[] {true, false, true}, 3, MPI.BOOLEAN, next, 4, flags, 3, MPI.BOOLEAN, previous, 4);
        assertThat(flags).containsExactly(true, false, true);
    }

    public void shortMessageFillsOnlyItsPartOfADerivedType() throws MPIException {
        int[] got = blank(8);
        Datatype type = spaced();
        Request receive = WORLD.iRecv(got, 4, type, previous, 0);
        WORLD.send(spread(rank, 5, 6), 3, type, next, 0);
        type.free();
        assertThat(receive.waitStatus().getCount(MPI.INT)).isEqualTo(3);
        assertThat(got).isEqualTo(spread(previous, 5, 6, -1));
    }

    public void longBlocksTravelWithoutPacking() throws MPIException {
        int block = 40_000;
        Datatype type = committed(Datatype.createVector(3, block, 2 * block, MPI.INT));
        int[] got = blank(5 * block);
        WORLD.sendRecv(ints(5 * block, i -> i + rank), 1, type, next, 0, got, 1, type, previous, 0);
        assertThat(got).isEqualTo(ints(5 * block, i -> i / block % 2 == 0 ? i + previous : -1));
    }

    public void everyModeDeliversInEveryForm() throws MPIException {
        int[][] got = new int[7][1];
        Request[] receives = new Request[got.length];
        for (int tag = 0; tag < got.length; tag++) {
            receives[tag] = WORLD.iRecv(got[tag], 1, MPI.INT, previous, tag);
        }
        WORLD.barrier();
        int[] own = {rank};
        Prequest[] persistent = {
            WORLD.sendInit(own, 1, MPI.INT, next, 0),
            WORLD.bSendInit(own, 1, MPI.INT, next, 1),
            WORLD.sSendInit(own, 1, MPI.INT, next, 2),
            WORLD.rSendInit(own, 1, MPI.INT, next, 3)
        };
        Prequest.startAll(persistent);
        WORLD.rSend(own, 1, MPI.INT, next, 4);
        WORLD.irSend(own, 1, MPI.INT, next, 5).waitFor();
        WORLD.ibSend(own, 1, MPI.INT, next, 6).waitFor();
        Request.waitAll(persistent);
        Request.waitAll(receives);
        assertThat(List.of(got)).allSatisfy(each -> assertThat(each).containsExactly(previous));
    }

    public void synchronousSendWaitsForItsReceive() throws MPIException {
        Request send = WORLD.isSend(new int[1], 1, MPI.INT, next, 0);
        WORLD.probe(previous, 0);
        WORLD.barrier();
        assertThat(send.test()).isFalse();
        WORLD.barrier();
        WORLD.recv(new int[1], 1, MPI.INT, previous, 0);
        send.waitFor();
        assertThat(send.isNull()).isTrue();
    }

    public void bufferedSendCopiesWithinItsRoom() throws MPIException {
        int[] data = ints(100_000, i -> i + rank);
        byte[] room = new byte[4 * data.length + MPI.BSEND_OVERHEAD];
        refused(MPI.ERR_BUFFER, "attachBuffer", () -> WORLD.bSend(data, data.length, MPI.INT, next, 0));
        WORLD.bSend(data, 1, MPI.INT, next, 0);
        WORLD.recv(new int[1], 1, MPI.INT, previous, 0);
        MPI.attachBuffer(room);
        refused(MPI.ERR_BUFFER, "500128 bytes", () -> WORLD.bSend(new byte[500_000], 500_000, MPI.BYTE, next, 0));
        WORLD.bSend(data, data.length, MPI.INT, next, 0);
        WORLD.recv(data, data.length, MPI.INT, previous, 0);
        assertThat(data).isEqualTo(ints(data.length, i -> i + previous));
        assertThat(MPI.detachBuffer()).isSameAs(room);
    }

    public void probesDescribeAndClaimsSetAside() throws MPIException {
        assertThat(WORLD.iProbe(MPI.ANY_SOURCE, 77)).isNull();
        WORLD.send(new int[] {1, 2}, 2, MPI.INT, next, 5);
        WORLD.send(new int[] {3}, 1, MPI.INT, next, 5);
        Status status = WORLD.probe(MPI.ANY_SOURCE, MPI.ANY_TAG);
        assertThat(List.of(status.getSource(), status.getTag(), status.getCount(MPI.INT)))
                .containsExactly(previous, 5, 2);
        Message message = new Message();
        message.mProbe(previous, 5, WORLD);
        int[] got = blank(4);
        WORLD.recv(got, 1, MPI.INT, previous, 5);
        assertThat(got[0]).isEqualTo(3);
        assertThat(message.mRecv(got, 2, spaced()).getSource()).isEqualTo(previous);
        assertThat(got).isEqualTo(spread(1, 2));
        assertThat(message.isNull()).isTrue();
    }

    public void persistentRequestsReadTheBufferAtEachStart() throws MPIException {
        int[] out = new int[1], in = new int[1];
        Prequest[] pair = {WORLD.recvInit(in, 1, MPI.INT, previous, 0), WORLD.sSendInit(out, 1, MPI.INT, next, 0)};
        for (int round = 0; round < 3; round++) {
            out[0] = 10 * round + rank;
            Prequest.startAll(pair);
            refused(MPI.ERR_REQUEST, "active", pair[0]::start);
            Request.waitAll(pair);
            assertThat(in[0]).isEqualTo(10 * round + previous);
        }
        assertThat(pair[0].isNull()).isFalse();
        pair[0].free();
        refused(MPI.ERR_REQUEST, "freed", pair[0]::start);
    }

    public void arraysOfRequestsReportThoseThatEnded() throws MPIException {
        Request[] requests = {
            WORLD.iRecv(new int[2], 1, spaced(), previous, 0),
            MPI.REQUEST_NULL,
            WORLD.iRecv(new int[1], 1, MPI.INT, previous, 2)
        };
        assertThat(Request.testAnyStatus(requests)).isNull();
        assertThat(Request.testSome(requests)).isEmpty();
        WORLD.barrier();
        WORLD.send(new int[1], 1, MPI.INT, next, 2);
        assertThat(Request.waitSome(requests)).containsExactly(2);
        assertThat(Request.testAll(requests)).isFalse();
        requests[0].cancel();
        Status status = Request.waitAnyStatus(requests);
        assertThat(status.isCancelled()).isTrue();
        assertThat(status.getIndex()).isZero();
        assertThat(Request.waitAny(requests)).isEqualTo(MPI.UNDEFINED);
        assertThat(Request.waitSomeStatus(requests)).isNull();
    }

    public void freedReceiveStillFillsItsBuffer() throws MPIException {
        int[] got = blank(4);
        WORLD.iRecv(got, 2, spaced(), previous, 0).free();
        WORLD.barrier();
        WORLD.sSend(new int[] {8, 9}, 2, MPI.INT, next, 0);
        while (got[2] == -1) {
            WORLD.iProbe(previous, 1);
        }
        assertThat(got).isEqualTo(spread(8, 9));
    }

    public void nobodyTakesAndGivesNothing() throws MPIException {
        Status status = WORLD.sendRecv(null, 3, MPI.INT, MPI.PROC_NULL, 0, null, 3, MPI.INT, MPI.PROC_NULL, 0);
        assertThat(List.of(status.getSource(), status.getTag(), status.getCount(MPI.INT)))
                .containsExactly(MPI.PROC_NULL, MPI.ANY_TAG, 0);
    }

    public void packedDataIsAnOrdinaryMessage() throws MPIException {
        byte[] packed = new byte[WORLD.packSize(2, MPI.INT) + WORLD.packSize(1, MPI.DOUBLE)];
        int end = WORLD.pack(
                new double[] {rank}, 1, MPI.DOUBLE, packed, WORLD.pack(spread(4, 5), 2, spaced(), packed, 0));
        WORLD.sendRecvReplace(packed, end, MPI.PACKED, next, 0, previous, 0);
        int[] pair = new int[2];
        double[] one = new double[1];
        WORLD.unpack(packed, WORLD.unpack(packed, 0, pair, 2, MPI.INT), one, 1, MPI.DOUBLE);
        assertThat(pair).containsExactly(4, 5);
        assertThat(one).containsExactly(previous);
        refused(MPI.ERR_TRUNCATE, "position 12", () -> WORLD.pack(pair, 2, MPI.INT, packed, 12));
    }

    public void truncationFailsOneReceiveAndNotTheOthers() throws MPIException {
        int[] small = blank(2), other = new int[1];
        Request[] receives = {WORLD.iRecv(small, 1, MPI.INT, previous, 0), WORLD.iRecv(other, 1, MPI.INT, previous, 0)};
        WORLD.send(new int[] {1, 2}, 2, MPI.INT, next, 0);
        WORLD.send(new int[] {3}, 1, MPI.INT, next, 0);
        refused(MPI.ERR_TRUNCATE, "request 0", () -> Request.waitAll(receives));
        assertThat(List.of(small[1], other[0])).containsExactly(-1, 3);
    }

    public void badArgumentsAreNamedAndSendNothing() throws MPIException {
        int[] one = new int[1];
        int largest = (Integer) WORLD.getAttr(MPI.TAG_UB);
        refused(MPI.ERR_RANK, "rank " + size, () -> WORLD.send(one, 1, MPI.INT, size, 0));
        refused(MPI.ERR_RANK, "rank -1", () -> WORLD.iSend(one, 1, MPI.INT, MPI.ANY_SOURCE, 0));
        refused(MPI.ERR_RANK, "rank -7", () -> WORLD.sendRecv(one, 1, MPI.INT, next, 0, one, 1, MPI.INT, -7, 0));
        refused(MPI.ERR_TAG, "tag -1", () -> WORLD.send(one, 1, MPI.INT, next, MPI.ANY_TAG));
        refused(MPI.ERR_TAG, "tag " + (largest + 1), () -> WORLD.recvInit(one, 1, MPI.INT, next, largest + 1));
        refused(MPI.ERR_COUNT, "count -2", () -> WORLD.send(one, -2, MPI.INT, next, 0));
        refused(MPI.ERR_COUNT, "count 2 of MPI_INT", () -> WORLD.recv(one, 2, MPI.INT, next, 0));
        refused(MPI.ERR_TYPE, "MPI_DATATYPE_NULL", () -> WORLD.send(one, 1, MPI.DATATYPE_NULL, next, 0));
        refused(
                MPI.ERR_TYPE,
                "not committed",
                () -> WORLD.send(one, 1, Datatype.createContiguous(1, MPI.INT), next, 0));
        refused(MPI.ERR_BUFFER, "int[][]", () -> WORLD.send(new int[1][1], 1, MPI.INT, next, 0));
        refused(MPI.ERR_BUFFER, "null", () -> WORLD.send(null, 1, MPI.INT, next, 0));
        refused(
                MPI.ERR_BUFFER,
                "read-only",
                () -> WORLD.recv(MPI.newIntBuffer(1).asReadOnlyBuffer(), 1, MPI.INT, next, 0));
        refused(
                MPI.ERR_BUFFER,
                "byte order",
                () -> WORLD.allReduce(ByteBuffer.allocateDirect(4).asIntBuffer(), 1, MPI.INT, MPI.SUM));
        refused(MPI.ERR_ROOT, "root 99", () -> WORLD.bcast(one, 1, MPI.INT, 99));
        refused(
                MPI.ERR_OP,
                "BAND does not reduce datatype MPI_FLOAT",
                () -> WORLD.allReduce(one, 1, MPI.FLOAT, MPI.BAND));
        refused(
                MPI.ERR_TRUNCATE,
                "8 bytes",
                () -> WORLD.allGather(new long[1], 1, MPI.LONG, new int[size], 1, MPI.INT));
        refused(MPI.ERR_TOPOLOGY, "no topology", () -> WORLD.neighborAllGather(one, 1, MPI.INT, one, 1, MPI.INT));
        assertThat(WORLD.sendRecv(one, 1, MPI.INT, next, largest, new int[1], 1, MPI.INT, previous, MPI.ANY_TAG)
                        .getTag())
                .isEqualTo(largest);
    }

    public void shortMessagesAllocateOnlyWhatTheyReturn() throws MPIException {
        ByteBuffer out = MPI.newByteBuffer(8), in = MPI.newByteBuffer(8);
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        int rounds = 200;
        for (int attempt = 0; attempt < 10; attempt++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < rounds; i++) {
                Request receive = WORLD.iRecv(in, 8, MPI.BYTE, previous, 0);
                WORLD.send(out, 8, MPI.BYTE, next, 0);
                receive.waitFor();
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertThat(least / rounds).as("bytes for each Request").isLessThanOrEqualTo(32);
    }
}
