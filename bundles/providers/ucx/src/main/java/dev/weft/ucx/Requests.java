package dev.weft.ucx;

import dev.weft.api.FabricException;
import dev.weft.engine.Outbound;
import dev.weft.engine.Slab;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** This side's operations on one link, which leave in order and frame by frame. */
final class Requests {
    /** A longer message is announced, so that it is held at its sender. */
    private static final int LONGEST_EAGER = 64 << 10;

    private final Outlet outlet;
    private final Tickets tickets;
    private final ArrayDeque<Outbound> waiting = new ArrayDeque<>();

    /** Whether the first that waits has frames out already. */
    private boolean midway;

    /** Its ticket, if it has one. */
    private Tickets.@Nullable Ticket ticket;

    Requests(Outlet outlet, Tickets tickets) {
        this.outlet = outlet;
        this.tickets = tickets;
    }

    boolean isEmpty() {
        return waiting.isEmpty();
    }

    void add(Outbound operation) {
        waiting.add(operation);
    }

    void sendNext(Slab frame) {
        Outbound operation = waiting.getFirst();
        int kind = midway ? Frame.MORE : kindOf(operation);
        int header = midway ? Long.BYTES : writeHeader(frame, kind, operation);
        int count = switch (kind) {
            case Frame.ANNOUNCEMENT -> 0;
            case Frame.ATOMIC -> (int) operation.remaining();
            default -> (int) Math.min(operation.remaining(), Frame.CHUNK);
        };
        try {
            operation.read(frame, header, count);
        } catch (FabricException badBuffer) {
            if (midway) {
                outlet.send(Frame.ABORT, 0, header, null);
            }
            failFirst(badBuffer);
            return;
        }
        midway = kind != Frame.ANNOUNCEMENT && operation.remaining() > 0;
        Outbound finished = null;
        if (!midway) {
            waiting.removeFirst();
            if (ticket == null) {
                finished = operation;
            } else {
                ticket.state = kind == Frame.ANNOUNCEMENT ? Tickets.State.ANNOUNCED : Tickets.State.ASKED;
                ticket = null;
            }
        }
        outlet.send(kind, operation.flags(), header + count, finished);
    }

    void failAll(FabricException cause) {
        while (!waiting.isEmpty()) {
            failFirst(cause);
        }
    }

    private int writeHeader(Slab frame, int kind, Outbound operation) {
        if (kind != Frame.MESSAGE || operation.needsAcknowledgement()) { // so that every denial is reported
            ticket = tickets.issue(operation, Tickets.State.SENDING);
        }
        int id = ticket == null ? Frame.NO_TICKET : ticket.id;
        frame.set(Frame.TAG, operation.kind() == Outbound.Kind.MESSAGE ? operation.tag() : operation.key());
        frame.set(Frame.DATA, operation.data());
        frame.set(Frame.LENGTH, operation.extent());
        frame.set(Frame.ADDRESS, operation.address());
        frame.set(
                Frame.DETAILS,
                kind == Frame.ATOMIC
                        ? Frame.details(
                                id, operation.atomicOperation(), operation.atomicType(), operation.result() != null)
                        : Frame.details(id));
        return Frame.REQUEST_HEADER;
    }

    private void failFirst(FabricException cause) {
        Outbound operation = waiting.removeFirst();
        Tickets.Ticket issued = ticket;
        ticket = null;
        midway = false;
        if (issued == null) {
            operation.fail(cause);
        } else {
            tickets.redeem(issued, cause);
        }
    }

    private static int kindOf(Outbound operation) {
        return switch (operation.kind()) {
            case MESSAGE -> operation.length() > LONGEST_EAGER ? Frame.ANNOUNCEMENT : Frame.MESSAGE;
            case WRITE -> Frame.WRITE;
            case READ -> Frame.READ;
            case ATOMIC -> Frame.ATOMIC;
        };
    }
}
