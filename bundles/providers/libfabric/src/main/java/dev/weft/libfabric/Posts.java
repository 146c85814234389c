package dev.weft.libfabric;

import dev.weft.api.Flags;
import dev.weft.engine.Outbound;
import dev.weft.libfabric.Abi.FiMsg;
import dev.weft.libfabric.Abi.FiMsgAtomic;
import dev.weft.libfabric.Abi.FiMsgRma;
import dev.weft.libfabric.Abi.FiMsgTagged;
import dev.weft.libfabric.Abi.FiOpsAtomic;
import dev.weft.libfabric.Abi.FiOpsEp;
import dev.weft.libfabric.Abi.FiOpsMsg;
import dev.weft.libfabric.Abi.FiOpsRma;
import dev.weft.libfabric.Abi.FiOpsTagged;
import dev.weft.libfabric.Abi.FiRmaIov;
import dev.weft.libfabric.Abi.FidEp;
import dev.weft.libfabric.Abi.Iovec;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Lays out the library's calls that start an operation. Each returns 0, or a negative error. */
final class Posts {
    // Where the arguments lie. The library reads them during the call only.
    private static final int LOCAL = 128;
    private static final int OVERFLOW = LOCAL + Iovec.SIZEOF;
    private static final int REMOTE = 160;
    private static final int COMPARED = 184;
    private static final int RESULT = 200;
    private static final int COUNT = 216;

    /** That of the overflow follows it, and is null. */
    private static final int DESCRIPTOR = 224;

    private static final int SIZE = 256;

    private final MemorySegment memory = Arena.ofAuto().allocate(SIZE, Long.BYTES);
    private final long message = memory.address();
    private final long transmitter;
    private final long receiver;

    /** How many buffers a receive has. */
    private final int pieces;

    /** Posting a short receive in shared memory copies a few bytes at most, unless it is cut. */
    private final int longestBrief;

    private final boolean brief;

    Posts(Port port) {
        transmitter = port.transmitter;
        receiver = port.receiver;
        Overflow overflow = port.domain.overflow;
        // shm 1.x spins on a lock that a dead or stopped peer may hold, and a brief call would hold up the whole JVM.
        brief = port.info.sharesMemory() && !port.info.isOfFirstVersion();
        longestBrief = brief ? Transmits.LONGEST_INJECT : -1;
        pieces = overflow == null ? 1 : 2;
        if (overflow != null) {
            vector(OVERFLOW, overflow.address, overflow.size);
        }
    }

    long inject(long address, long length, long peer, int flags, long tag, long data) {
        boolean tagged = (flags & Flags.TAGGED) != 0;
        int table = tagged ? FidEp.TAGGED : FidEp.MSG;
        boolean plain = (flags & Flags.DATA) == 0;
        long function = Raw.method(
                transmitter,
                table,
                plain
                        ? tagged ? FiOpsTagged.INJECT : FiOpsMsg.INJECT
                        : tagged ? FiOpsTagged.INJECTDATA : FiOpsMsg.INJECTDATA);
        // Data comes before the peer. An untagged call ignores the tag at the end.
        long fourth = plain ? peer : data;
        long fifth = plain ? tag : peer;
        return brief
                ? Raw.callBriefly(function, transmitter, address, length, fourth, fifth, tag)
                : Raw.call(function, transmitter, address, length, fourth, fifth, tag);
    }

    long receive(Work work, long length, long source, long tag, long ignore) {
        long buffers = vector(LOCAL, work.address, length);
        long descriptors = message + DESCRIPTOR;
        Raw.set(descriptors, work.descriptor);
        if ((work.flags & Flags.TAGGED) == 0) {
            return Raw.call(
                    Raw.method(receiver, FidEp.MSG, FiOpsMsg.RECVV),
                    receiver,
                    buffers,
                    descriptors,
                    pieces,
                    source,
                    work.nativeContext);
        }
        long function = Raw.method(receiver, FidEp.TAGGED, FiOpsTagged.RECVV);
        return length <= longestBrief
                ? Raw.callBriefly(
                        function, receiver, buffers, descriptors, pieces, source, tag, ignore, work.nativeContext)
                : Raw.call(
                        function, receiver, buffers, descriptors, pieces, source, tag, ignore, work.nativeContext, 0);
    }

    /** A peek, or the receive of what one has claimed. */
    long probe(Work work, long length, long source, long tag, long ignore) {
        long flags = Fi.COMPLETION
                | ((work.flags & Flags.PEEK) != 0 ? Fi.PEEK : 0)
                | ((work.flags & Flags.CLAIM) != 0 ? Fi.CLAIM : 0)
                | ((work.flags & Flags.DISCARD) != 0 ? Fi.DISCARD : 0);
        tagged(work, length, source, tag, ignore, 0);
        Raw.set(message + FiMsgTagged.IOV_COUNT, pieces);
        return Raw.call(Raw.method(receiver, FidEp.TAGGED, FiOpsTagged.RECVMSG), receiver, message, flags);
    }

    long cancel(Work work) {
        return Raw.call(Raw.method(receiver, FidEp.OPS, FiOpsEp.CANCEL), receiver, work.nativeContext, 0);
    }

    long send(Work work, Outbound send, long length, long peer, long flags) {
        if ((send.flags() & Flags.TAGGED) != 0) {
            tagged(work, length, peer, send.tag(), 0, send.data());
            return Raw.call(Raw.method(transmitter, FidEp.TAGGED, FiOpsTagged.SENDMSG), transmitter, message, flags);
        }
        begin(work, length, peer);
        Raw.set(message + FiMsg.CONTEXT, work.nativeContext);
        Raw.set(message + FiMsg.DATA, send.data());
        return Raw.call(Raw.method(transmitter, FidEp.MSG, FiOpsMsg.SENDMSG), transmitter, message, flags);
    }

    long access(Work work, Outbound access, long peer, long flags) {
        begin(work, access.extent(), peer);
        remote(access, access.extent());
        Raw.set(message + FiMsgRma.CONTEXT, work.nativeContext);
        Raw.set(message + FiMsgRma.DATA, access.data());
        int entry = access.kind() == Outbound.Kind.READ ? FiOpsRma.READMSG : FiOpsRma.WRITEMSG;
        return Raw.call(Raw.method(transmitter, FidEp.RMA, entry), transmitter, message, flags);
    }

    /** The work's memory has the operands, the compared values and the results, each as long as the extent. */
    @SuppressWarnings("EnumOrdinal") // AbiTest holds them to the numbers of C
    long atomic(Work work, Outbound atomic, long peer, long flags) {
        boolean compares = atomic.atomicOperation().compares();
        boolean fetches = atomic.result() != null;
        int type = atomic.atomicType().ordinal();
        int operation = atomic.atomicOperation().ordinal();
        long count = atomic.extent() / atomic.atomicType().size();
        int check =
                compares ? FiOpsAtomic.COMPWRITEVALID : fetches ? FiOpsAtomic.READWRITEVALID : FiOpsAtomic.WRITEVALID;
        if ((int) Raw.call(
                                Raw.method(transmitter, FidEp.ATOMIC, check),
                                transmitter,
                                type,
                                operation,
                                message + COUNT,
                                0,
                                0)
                        != 0
                || Long.compareUnsigned(count, Raw.get(message + COUNT)) > 0) {
            return -Fi.EOPNOTSUPP;
        }
        begin(work, count, peer);
        remote(atomic, count);
        Raw.setInt(message + FiMsgAtomic.DATATYPE, type);
        Raw.setInt(message + FiMsgAtomic.OP, operation);
        Raw.set(message + FiMsgAtomic.CONTEXT, work.nativeContext);
        Raw.set(message + FiMsgAtomic.DATA, 0);
        long compared = vector(COMPARED, work.address + atomic.extent(), count);
        long result = vector(RESULT, work.address + 2 * atomic.extent(), count);
        long descriptor = message + DESCRIPTOR;
        if (compares) {
            return Raw.call(
                    Raw.method(transmitter, FidEp.ATOMIC, FiOpsAtomic.COMPWRITEMSG),
                    transmitter,
                    message,
                    compared,
                    descriptor,
                    1,
                    result,
                    descriptor,
                    1,
                    flags);
        }
        return fetches
                ? Raw.call(
                        Raw.method(transmitter, FidEp.ATOMIC, FiOpsAtomic.READWRITEMSG),
                        transmitter,
                        message,
                        result,
                        descriptor,
                        1,
                        flags)
                : Raw.call(Raw.method(transmitter, FidEp.ATOMIC, FiOpsAtomic.WRITEMSG), transmitter, message, flags);
    }

    private void tagged(Work work, long length, long peer, long tag, long ignore, long data) {
        begin(work, length, peer);
        Raw.set(message + FiMsgTagged.TAG, tag);
        Raw.set(message + FiMsgTagged.IGNORE, ignore);
        Raw.set(message + FiMsgTagged.CONTEXT, work.nativeContext);
        Raw.set(message + FiMsgTagged.DATA, data);
    }

    /** Every kind of message starts with these fields. */
    private void begin(Work work, long length, long peer) {
        Raw.set(message + DESCRIPTOR, work.descriptor);
        Raw.set(message + FiMsg.MSG_IOV, vector(LOCAL, work.address, length));
        Raw.set(message + FiMsg.DESC, message + DESCRIPTOR);
        Raw.set(message + FiMsg.IOV_COUNT, 1);
        Raw.set(message + FiMsg.ADDR, peer);
    }

    /** An atomic's are the same, and count elements. */
    private void remote(Outbound operation, long length) {
        Raw.set(message + REMOTE + FiRmaIov.ADDR, operation.address());
        Raw.set(message + REMOTE + FiRmaIov.LEN, length);
        Raw.set(message + REMOTE + FiRmaIov.KEY, operation.key());
        Raw.set(message + FiMsgRma.RMA_IOV, message + REMOTE);
        Raw.set(message + FiMsgRma.RMA_IOV_COUNT, 1);
    }

    private long vector(int place, long address, long length) {
        Raw.set(message + place + Iovec.IOV_BASE, address);
        Raw.set(message + place + Iovec.IOV_LEN, length);
        return message + place;
    }
}
