package mpi;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The plans of the collectives in which every rank hears from every other, but for reductions. */
final class Rootless {
    private Rootless() {}

    static void barrier(Call call) throws MPIException {
        if (call.comm.isInter()) {
            Items[] nothing = Shares.same(Items.of(null, 0, MPI.BYTE, false), call.comm.peers.size());
            call.exchange(nothing, nothing);
        } else {
            call.include(call.group().barrier());
        }
    }

    static void allGather(
            Call call,
            boolean inPlace,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        int n = call.comm.peers.size();
        if (isInter(call, inPlace)) {
            call.exchange(
                    Shares.same(Items.of(sendbuf, sendcount, sendtype, false), n),
                    Shares.equal(recvbuf, recvcount, recvtype, n, true));
            return;
        }
        MemorySegment out = call.staging.output(recvbuf, Shares.total(recvcount, n), recvtype, inPlace);
        MemorySegment in = inPlace ? null : call.staging.input(sendbuf, sendcount, sendtype);
        Shares.checkOwn(sendcount * sendtype.bytes, recvcount * recvtype.bytes);
        call.include(call.group().allgather(in, 0, out, 0, recvcount * recvtype.bytes));
    }

    static void allGatherv(
            Call call,
            boolean inPlace,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] counts,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        int n = call.comm.peers.size();
        Items[] shares = Shares.varied(recvbuf, counts, displs, recvtype, n, true);
        if (isInter(call, inPlace)) {
            call.exchange(Shares.same(Items.of(sendbuf, sendcount, sendtype, false), n), shares);
            return;
        }
        Staging.Placed out = call.staging.outputs(recvbuf, shares, inPlace);
        MemorySegment in = inPlace ? null : call.staging.input(sendbuf, sendcount, sendtype);
        if (!inPlace) {
            Shares.checkOwn(sendcount * sendtype.bytes, out.lengths[call.comm.rank]);
        }
        call.include(call.group().allgather(in, 0, out.memory, out.offsets, out.lengths));
    }

    static void allToAll(
            Call call,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        int n = call.comm.peers.size();
        if (call.comm.isInter()) {
            call.exchange(
                    Shares.equal(sendbuf, sendcount, sendtype, n, false),
                    Shares.equal(recvbuf, recvcount, recvtype, n, true));
            return;
        }
        MemorySegment out = call.staging.output(recvbuf, Shares.total(recvcount, n), recvtype, false);
        MemorySegment in = call.staging.input(sendbuf, Shares.total(sendcount, n), sendtype);
        Shares.checkOwn(sendcount * sendtype.bytes, recvcount * recvtype.bytes);
        call.include(call.group().alltoall(in, 0, out, 0, recvcount * recvtype.bytes));
    }

    static void allToAllv(
            Call call,
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        int n = call.comm.peers.size();
        allToAll(
                call,
                sendbuf,
                Shares.varied(sendbuf, sendcounts, sdispls, sendtype, n, false),
                recvbuf,
                Shares.varied(recvbuf, recvcounts, rdispls, recvtype, n, true));
    }

    static void allToAllw(
            Call call,
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        int n = call.comm.peers.size();
        allToAll(
                call,
                sendbuf,
                Shares.typed(sendbuf, sendcounts, sdispls, sendtypes, n, false),
                recvbuf,
                Shares.typed(recvbuf, recvcounts, rdispls, recvtypes, n, true));
    }

    private static void allToAll(
            Call call, @Nullable Object sendbuf, Items[] outgoing, @Nullable Object recvbuf, Items[] incoming)
            throws MPIException {
        if (call.comm.isInter()) {
            call.exchange(outgoing, incoming);
            return;
        }
        Shares.checkOwn(outgoing[call.comm.rank].bytes(), incoming[call.comm.rank].bytes());
        Staging.Placed out = call.staging.outputs(recvbuf, incoming, false);
        Staging.Placed in = call.staging.inputs(sendbuf, outgoing);
        call.include(call.group().alltoall(in.memory, in.offsets, in.lengths, out.memory, out.offsets, out.lengths));
    }

    static boolean isInter(Call call, boolean inPlace) throws MPIException {
        if (inPlace && call.comm.isInter()) {
            throw new MPIException(
                    MPI.ERR_ARG, "an intercommunicator needs a buffer for sending and one for receiving");
        }
        return call.comm.isInter();
    }
}
