package dev.weft.ucx;

import static java.util.Objects.requireNonNull;

import dev.weft.api.FabricException;
import dev.weft.engine.Inbound;
import dev.weft.engine.Outbound;
import dev.weft.engine.Pool;
import dev.weft.engine.Transfer;
import org.jspecify.annotations.Nullable;

/** What one side of a link awaits an answer for: its own operations, and the announced messages that it is fetching. */
final class Tickets {
    /** It holds an operation or a fetch's target, or is free. */
    static final class Ticket {
        final int id;

        @Nullable
        Outbound operation;

        @Nullable
        Inbound target;

        /** For a fetch: the announcement's ticket at the peer. */
        int announcement;

        State state = State.ASKED;

        Ticket(int id) {
            this.id = id;
        }
    }

    /** Only what is ASKED may be answered; the bytes of the rest are still needed. */
    enum State {
        SENDING,
        ANNOUNCED,
        ASKED
    }

    private final Pool<Ticket> pool = new Pool<>(Ticket::new);

    Ticket issue(Outbound operation, State state) {
        Ticket ticket = pool.take();
        ticket.operation = operation;
        ticket.state = state;
        return ticket;
    }

    Ticket issue(Inbound target, int announcement) {
        Ticket ticket = pool.take();
        ticket.target = target;
        ticket.announcement = announcement;
        ticket.state = State.ASKED;
        return ticket;
    }

    /** The ticket that the peer names, which must be in this state. */
    Ticket find(long id, State state) {
        Ticket ticket = pool.find(id);
        Frame.expect(ticket != null && isIssued(ticket) && ticket.state == state, "an answer to nothing");
        return requireNonNull(ticket);
    }

    /** Ends what the ticket holds, with this failure or none. */
    void redeem(Ticket ticket, @Nullable FabricException failure) {
        Transfer transfer = ticket.operation != null ? ticket.operation : requireNonNull(ticket.target);
        ticket.operation = null;
        ticket.target = null;
        pool.give(ticket.id);
        if (failure == null) {
            transfer.complete();
        } else {
            transfer.fail(failure);
        }
    }

    void failAll(FabricException cause) {
        for (int id = 0; id < pool.size(); id++) {
            if (isIssued(pool.get(id))) {
                redeem(pool.get(id), cause);
            }
        }
    }

    private static boolean isIssued(Ticket ticket) {
        return ticket.operation != null || ticket.target != null;
    }
}
