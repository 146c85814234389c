package dev.weft.ucx;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Announcement;
import dev.weft.engine.Inbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Sink;
import dev.weft.engine.Slab;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Takes a peer's answers, and fetches the messages that it has announced. */
final class Results {
    private final Peer peer;
    private final Sink sink;
    private final Outlet outlet;
    private final Tickets tickets;
    private final ArrayDeque<Claim> idleClaims = new ArrayDeque<>();
    private @Nullable FabricException gone;

    Results(Peer peer, Sink sink, Outlet outlet) {
        this.peer = peer;
        this.sink = sink;
        this.outlet = outlet;
        tickets = outlet.tickets;
    }

    boolean announce(int flags, long tag, long data, long length, int ticket) {
        Claim claim = idleClaims.isEmpty() ? new Claim() : idleClaims.pop();
        claim.ticket = ticket;
        boolean taken = sink.announce(peer, flags, tag, data, length, claim);
        if (!taken) {
            idleClaims.push(claim);
        }
        return taken;
    }

    void take(int kind, Slab bytes, int at, int length) {
        Frame.expect(length >= Frame.ANSWER_HEADER, "an answer that is cut");
        long id = bytes.get(at + Frame.TICKET);
        long argument = bytes.get(at + Frame.ARGUMENT);
        int bytesAt = at + Frame.ANSWER_HEADER;
        int count = length - Frame.ANSWER_HEADER;
        switch (kind) {
            case Frame.CREDIT -> outlet.grant(argument);
            case Frame.FETCH -> outlet.answers.serve((int) argument, tickets.find(id, Tickets.State.ANNOUNCED));
            case Frame.FAILURE ->
                tickets.redeem(tickets.find(id, Tickets.State.ASKED), failure(argument, bytes, bytesAt, count));
            default -> fill(tickets.find(id, Tickets.State.ASKED), kind == Frame.END, bytes, bytesAt, count);
        }
    }

    /** From now on a fetch fails. */
    void close(FabricException cause) {
        gone = cause;
    }

    private void fill(Tickets.Ticket ticket, boolean last, Slab bytes, int at, int count) {
        Inbound target = ticket.operation == null ? ticket.target : ticket.operation.result();
        long lacking = target == null ? 0 : target.remaining();
        Frame.expect(last ? count == lacking : count < lacking, "an answer of the wrong length");
        if (target != null) {
            target.write(bytes.segment(), at, count);
        }
        if (last) {
            if (ticket.operation == null) {
                outlet.answers.acknowledge(ticket.announcement, null);
            }
            tickets.redeem(ticket, null);
        }
    }

    private FabricException failure(long number, Slab bytes, int at, int count) {
        String reason = new String(bytes.segment().asSlice(at, count).toArray(ValueLayout.JAVA_BYTE), UTF_8);
        return number == ErrorCode.BAD_BUFFER.number()
                ? new FabricException(ErrorCode.BAD_BUFFER, "at " + peer + ", " + reason)
                : new FabricException(ErrorCode.ACCESS, peer + " denied it: " + reason);
    }

    private final class Claim implements Announcement {
        int ticket;

        @Override
        public void fetch(Inbound target) {
            idleClaims.push(this);
            if (gone != null) {
                target.fail(gone);
            } else {
                outlet.answers.note(Frame.FETCH, ticket, tickets.issue(target, ticket).id);
                outlet.flush();
            }
        }
    }
}
