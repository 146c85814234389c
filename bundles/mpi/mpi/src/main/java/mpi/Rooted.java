package mpi;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The plans of broadcast, gather and scatter. Across an intercommunicator, the root talks to each peer itself. */
final class Rooted {
    private Rooted() {}

    static void bcast(Call call, @Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        boolean isRoot = call.comm.isRoot(root);
        if (!call.comm.isInter()) {
            MemorySegment memory =
                    isRoot ? call.staging.input(buf, count, type) : call.staging.output(buf, count, type, false);
            call.include(call.group().broadcast(memory, 0, count * type.bytes, root));
        } else if (isRoot) {
            call.exchange(Shares.same(Items.of(buf, count, type, false), call.comm.peers.size()), Shares.NONE);
        } else {
            receiveFromRoot(call, buf, count, type, root);
        }
    }

    static void gather(
            Call call,
            boolean inPlace,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        boolean isRoot = call.comm.isRoot(root);
        int n = call.comm.peers.size();
        if (call.comm.isInter()) {
            if (isRoot) {
                call.exchange(Shares.NONE, Shares.equal(recvbuf, recvcount, recvtype, n, true));
            } else {
                sendToRoot(call, sendbuf, sendcount, sendtype, root);
            }
            return;
        }
        MemorySegment out = isRoot ? call.staging.output(recvbuf, Shares.total(recvcount, n), recvtype, inPlace) : null;
        MemorySegment in = isRoot && inPlace ? null : call.staging.input(sendbuf, sendcount, sendtype);
        if (isRoot) {
            Shares.checkOwn(sendcount * sendtype.bytes, recvcount * recvtype.bytes);
        }
        call.include(call.group().gather(in, 0, out, 0, sendcount * sendtype.bytes, root));
    }

    static void gatherv(
            Call call,
            boolean inPlace,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int @Nullable [] counts,
            int @Nullable [] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        if (!call.comm.isRoot(root)) {
            if (call.comm.isInter()) {
                sendToRoot(call, sendbuf, sendcount, sendtype, root);
            } else {
                MemorySegment in = call.staging.input(sendbuf, sendcount, sendtype);
                call.include(call.group().gather(in, 0, sendcount * sendtype.bytes, null, null, null, root));
            }
            return;
        }
        Items[] shares = Shares.varied(recvbuf, counts, displs, recvtype, call.comm.peers.size(), true);
        if (call.comm.isInter()) {
            call.exchange(Shares.NONE, shares);
            return;
        }
        Staging.Placed out = call.staging.outputs(recvbuf, shares, inPlace);
        MemorySegment in = inPlace ? null : call.staging.input(sendbuf, sendcount, sendtype);
        if (!inPlace) {
            Shares.checkOwn(sendcount * sendtype.bytes, out.lengths[root]);
        }
        call.include(call.group().gather(in, 0, out.lengths[root], out.memory, out.offsets, out.lengths, root));
    }

    static void scatter(
            Call call,
            boolean inPlace,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        boolean isRoot = call.comm.isRoot(root);
        int n = call.comm.peers.size();
        if (call.comm.isInter()) {
            if (isRoot) {
                call.exchange(Shares.equal(sendbuf, sendcount, sendtype, n, false), Shares.NONE);
            } else {
                receiveFromRoot(call, recvbuf, recvcount, recvtype, root);
            }
            return;
        }
        MemorySegment out = isRoot && inPlace ? null : call.staging.output(recvbuf, recvcount, recvtype, false);
        MemorySegment in = isRoot ? call.staging.input(sendbuf, Shares.total(sendcount, n), sendtype) : null;

        if (isRoot) {
            Shares.checkOwn(sendcount * sendtype.bytes, recvcount * recvtype.bytes);
        }
        call.include(call.group().scatter(in, 0, out, 0, recvcount * recvtype.bytes, root));
    }

    static void scatterv(
            Call call,
            boolean inPlace,
            @Nullable Object sendbuf,
            int @Nullable [] counts,
            int @Nullable [] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        if (!call.comm.isRoot(root)) {
            if (call.comm.isInter()) {
                receiveFromRoot(call, recvbuf, recvcount, recvtype, root);
            } else {
                MemorySegment out = call.staging.output(recvbuf, recvcount, recvtype, false);
                call.include(call.group().scatter(null, null, null, out, 0, recvcount * recvtype.bytes, root));
            }
            return;
        }
        Items[] shares = Shares.varied(sendbuf, counts, displs, sendtype, call.comm.peers.size(), false);
        if (call.comm.isInter()) {
            call.exchange(shares, Shares.NONE);
            return;
        }
        MemorySegment out = inPlace ? null : call.staging.output(recvbuf, recvcount, recvtype, false);
        Staging.Placed in = call.staging.inputs(sendbuf, shares);
        if (!inPlace) {
            Shares.checkOwn(in.lengths[root], recvcount * recvtype.bytes);
        }
        call.include(call.group().scatter(in.memory, in.offsets, in.lengths, out, 0, in.lengths[root], root));
    }

    private static void sendToRoot(Call call, @Nullable Object buf, int count, Datatype type, int root)
            throws MPIException {
        Items items = root == MPI.PROC_NULL ? null : Items.of(buf, count, type, false);
        call.beginExchange();
        if (items != null) {
            call.send(items, root);
        }
    }

    private static void receiveFromRoot(Call call, @Nullable Object buf, int count, Datatype type, int root)
            throws MPIException {
        Items items = root == MPI.PROC_NULL ? null : Items.of(buf, count, type, true);
        call.beginExchange();
        if (items != null) {
            call.receive(items, root);
        }
    }
}
