package mpi;

import static java.util.Objects.requireNonNull;

import dev.weft.job.Messages;
import dev.weft.job.Operation;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The sends, receives, probes and packing of {@link Comm}. */
abstract class PointToPointCalls extends CommHandle {
    PointToPointCalls() {}

    public void send(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        sendAndWait(buf, count, type, dest, tag, Messages.STANDARD);
    }

    public Request iSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(buf, count, type, dest, tag, Messages.STANDARD);
    }

    public Prequest sendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return new Prequest(open(), buf, count, type, dest, tag, Messages.STANDARD);
    }

    /** Copies the message, within the room that {@link MPI#attachBuffer} gave. */
    public void bSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        sendAndWait(buf, count, type, dest, tag, PointToPoint.BUFFERED);
    }

    public Request ibSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(buf, count, type, dest, tag, PointToPoint.BUFFERED);
    }

    public Prequest bSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return new Prequest(open(), buf, count, type, dest, tag, PointToPoint.BUFFERED);
    }

    /** Ends only when a receive has matched. */
    public void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        sendAndWait(buf, count, type, dest, tag, Messages.SYNCHRONOUS);
    }

    public Request isSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(buf, count, type, dest, tag, Messages.SYNCHRONOUS);
    }

    public Prequest sSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return new Prequest(open(), buf, count, type, dest, tag, Messages.SYNCHRONOUS);
    }

    /** The same as a standard send, which is correct whether or not the receive is ready. */
    public void rSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        sendAndWait(buf, count, type, dest, tag, Messages.STANDARD);
    }

    public Request irSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(buf, count, type, dest, tag, Messages.STANDARD);
    }

    public Prequest rSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return new Prequest(open(), buf, count, type, dest, tag, Messages.STANDARD);
    }

    public Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        Communicator comm = open();
        return PointToPoint.awaitReceive(comm, PointToPoint.receive(comm, buf, count, type, source, tag));
    }

    public Request iRecv(@Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        Communicator comm = open();
        return new Request(comm, PointToPoint.receive(comm, buf, count, type, source, tag), true);
    }

    public Prequest recvInit(@Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        return new Prequest(open(), buf, count, type, source, tag, Prequest.RECEIVE);
    }

    public Status sendRecv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        Communicator comm = open();
        PointToPoint.check(comm, recvbuf, recvcount, recvtype, source, recvtag, true);
        Operation send = PointToPoint.send(comm, sendbuf, sendcount, sendtype, dest, sendtag, Messages.STANDARD);
        return receiveBeside(send, recvbuf, recvcount, recvtype, source, recvtag);
    }

    public Status sendRecvReplace(
            @Nullable Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag)
            throws MPIException {
        Communicator comm = open();
        PointToPoint.check(comm, buf, count, type, source, recvtag, true);
        return receiveBeside(
                PointToPoint.sendCopy(comm, buf, count, type, dest, sendtag), buf, count, type, source, recvtag);
    }

    public Status probe(int source, int tag) throws MPIException {
        return requireNonNull(PointToPoint.probe(open(), source, tag, true));
    }

    /** Returns null if no message matches. */
    public @Nullable Status iProbe(int source, int tag) throws MPIException {
        return PointToPoint.probe(open(), source, tag, false);
    }

    /** Returns the position after the packed data. */
    public int pack(@Nullable Object inbuf, int incount, Datatype type, byte[] outbuf, int position)
            throws MPIException {
        return handled(_ -> {
            Items items = Items.of(inbuf, incount, type, false);
            int end = packedEnd(outbuf, position, items);
            items.pack(MemorySegment.ofArray(outbuf), position);
            return end;
        });
    }

    /** Returns the position after the data that was read. */
    public int unpack(byte[] inbuf, int position, @Nullable Object outbuf, int outcount, Datatype type)
            throws MPIException {
        return handled(_ -> {
            Items items = Items.of(outbuf, outcount, type, true);
            int end = packedEnd(inbuf, position, items);
            items.unpack(MemorySegment.ofArray(inbuf), position, items.bytes());
            return end;
        });
    }

    public int packSize(int incount, Datatype type) throws MPIException {
        return handled(_ -> {
            Checks.count(incount);
            long bytes = Math.multiplyExact(incount, Datatype.live(type).bytes);
            return bytes > Integer.MAX_VALUE ? MPI.UNDEFINED : (int) bytes;
        });
    }

    private static int packedEnd(byte[] packed, int position, Items items) throws MPIException {
        if (position < 0 || items.bytes() > packed.length - position) {
            throw new MPIException(
                    position < 0 ? MPI.ERR_ARG : MPI.ERR_TRUNCATE,
                    items.bytes() + " packed bytes at position " + position + " do not fit in an array of "
                            + packed.length);
        }
        return position + (int) items.bytes();
    }

    private void sendAndWait(@Nullable Object buf, int count, Datatype type, int dest, int tag, int mode)
            throws MPIException {
        Communicator comm = open();
        PointToPoint.awaitSend(comm, PointToPoint.send(comm, buf, count, type, dest, tag, mode));
    }

    private Request startSend(@Nullable Object buf, int count, Datatype type, int dest, int tag, int mode)
            throws MPIException {
        Communicator comm = open();
        return new Request(comm, PointToPoint.send(comm, buf, count, type, dest, tag, mode), false);
    }

    /** The send's buffer is free afterwards even if the receive fails. */
    private Status receiveBeside(
            @Nullable Operation send, @Nullable Object buf, int count, Datatype type, int source, int tag)
            throws MPIException {
        try {
            return recv(buf, count, type, source, tag);
        } finally {
            PointToPoint.awaitSend(open(), send);
        }
    }
}
