package dev.weft.rxm;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Inbound;
import dev.weft.engine.Outbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Slab;

/** The atomics of one connection that wait for their responses. {@link AtomicService} draws the packets. */
final class AtomicRequests {
    private final Packets packets;
    private final Peer peer;
    private final Tickets<Outbound> tickets = new Tickets<>();
    private boolean failed;

    AtomicRequests(Packets packets, Peer peer) {
        this.packets = packets;
        this.peer = peer;
    }

    Packet request(Outbound atomic) {
        int operands = (int) atomic.length();
        int payload = Header.RANGES_SIZE + operands;
        Packet packet = packets.take(payload);
        atomic.read(packet, Header.SIZE + Header.RANGES_SIZE, operands);
        AtomicOperation operation = atomic.atomicOperation();
        AtomicType type = atomic.atomicType();
        int kind = AtomicService.kindOf(operation, atomic.result() != null);
        Header.write(
                packet,
                Header.ATOMIC_REQUEST,
                tickets.issue(atomic),
                kind,
                payload,
                Flags.NONE,
                0,
                describe(type, operation));
        Header.writeRange(packet, atomic.address(), atomic.extent() / type.size(), atomic.key());
        return packet;
    }

    void answered(Header header, Slab response, int payload) {
        Outbound atomic = tickets.find(header.id);
        if (atomic == null) {
            Header.check(failed, "it answers an atomic that was not asked");
            return;
        }
        Header.check(payload >= AtomicService.STATUS_SIZE, "an atomic's response is cut short");
        long word = response.get(Header.SIZE);
        int error = -Header.bigEndian((int) Header.field(word, 0, 4));
        int length = Header.bigEndian((int) Header.field(word, 4, 4));
        Inbound result = error == 0 ? atomic.result() : null;
        Header.check(
                length == payload - AtomicService.STATUS_SIZE && length == (result == null ? 0 : result.length()),
                "an atomic's response is not as long as was asked");
        tickets.redeem(header.id);
        if (error != 0) {
            atomic.fail(refusal(error));
        } else if (result != null) {
            result.completeFrom(response, Header.SIZE + AtomicService.STATUS_SIZE);
        } else {
            atomic.complete();
        }
    }

    void fail(FabricException cause) {
        failed = true;
        tickets.redeemAll(atomic -> atomic.fail(cause));
    }

    @SuppressWarnings("EnumOrdinal") // the ordinals are libfabric's numbers
    private static long describe(AtomicType type, AtomicOperation operation) {
        return Header.at(type.ordinal(), 0, 1) | Header.at(operation.ordinal(), 1, 1) | Header.at(1, 2, 1);
    }

    private FabricException refusal(int error) {
        return error == ErrorCode.ACCESS.number()
                ? new FabricException(
                        ErrorCode.ACCESS, peer + " refused an atomic: its key, right, range or alignment is wrong")
                : new FabricException(ErrorCode.IO, peer + " failed an atomic with the error " + error);
    }
}
