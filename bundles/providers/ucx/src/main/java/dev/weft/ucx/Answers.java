package dev.weft.ucx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Outbound;
import dev.weft.engine.Slab;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one side of a link owes the other. Notes, which have no bytes to speak of, pass the answers that have. */
final class Answers {
    /** Far more than a peer may have outstanding; one that asks without listening is held back. */
    private static final int MOST_NOTES = 1 << 17;

    private static final int LONGEST_REASON = 200;

    private static final class Answer {
        int kind;
        int ticket;
        long argument;
        String reason = "";

        @Nullable
        Outbound body;

        /** If the body is an announced message, its own ticket. */
        Tickets.@Nullable Ticket announced;
    }

    private final Outlet outlet;
    private final Tickets tickets;
    private final Runnable onServed;
    private final ArrayDeque<Answer> notes = new ArrayDeque<>();
    private final ArrayDeque<Answer> bodies = new ArrayDeque<>();
    private final ArrayDeque<Answer> idle = new ArrayDeque<>();
    private boolean serving;
    private boolean wanted = true;

    /** @param onServed called when {@link #canServe} may have become true */
    Answers(Outlet outlet, Tickets tickets, Runnable onServed) {
        this.outlet = outlet;
        this.tickets = tickets;
        this.onServed = onServed;
    }

    boolean hasNotes() {
        return !notes.isEmpty();
    }

    boolean hasBodies() {
        return !bodies.isEmpty();
    }

    /** A region is read as the answer leaves, so the next request must wait for that. */
    boolean canServe() {
        return !serving && notes.size() < MOST_NOTES;
    }

    void note(int kind, int ticket, long argument) {
        add(notes, kind, ticket).argument = argument;
    }

    /** Ends the peer's request, if it has a ticket. */
    void acknowledge(int ticket, @Nullable FabricException failure) {
        if (ticket != Frame.NO_TICKET && failure == null) {
            note(Frame.END, ticket, 0);
        } else if (ticket != Frame.NO_TICKET) {
            Answer answer = add(notes, Frame.FAILURE, ticket);
            answer.argument = requireNonNull(failure).code().number();
            answer.reason = failure.getMessage();
        }
    }

    void serve(int ticket, Outbound result) {
        if (wanted) {
            serving = true;
            add(bodies, Frame.PART, ticket).body = result;
        } else {
            result.fail(new FabricException(ErrorCode.PEER_UNREACHABLE, "the reader has gone"));
        }
    }

    void serve(int ticket, Tickets.Ticket announced) {
        announced.state = Tickets.State.SENDING;
        Answer answer = add(bodies, Frame.PART, ticket);
        answer.body = announced.operation;
        answer.announced = announced;
    }

    void sendNote(Slab frame) {
        if (notes.size() == MOST_NOTES) {
            onServed.run();
        }
        Answer note = notes.removeFirst();
        int length = writeNote(frame, note);
        idle.push(note);
        outlet.send(note.kind, 0, length, null);
    }

    void sendBody(Slab frame) {
        Answer answer = bodies.getFirst();
        Outbound body = requireNonNull(answer.body);
        int count = (int) Math.min(body.remaining(), Frame.CHUNK);
        try {
            body.read(frame, Frame.ANSWER_HEADER, count);
        } catch (FabricException badBuffer) {
            acknowledge(
                    answer.ticket,
                    answer.announced != null
                            ? badBuffer
                            : new FabricException(ErrorCode.ACCESS, "the region was closed during the read"));
            endBody(badBuffer);
            return;
        }
        boolean last = body.remaining() == 0;
        frame.set(Frame.TICKET, answer.ticket);
        outlet.send(last ? Frame.END : Frame.PART, 0, Frame.ANSWER_HEADER + count, null);
        if (last) {
            endBody(null);
        }
    }

    /** Drops the bodies, and from now on every answer. Returns the notes as frames, so that what was done is not denied. */
    List<byte[]> close(FabricException cause) {
        while (!bodies.isEmpty()) {
            endBody(cause);
        }
        List<byte[]> frames = new ArrayList<>();
        Slab frame = new Slab(Arena.ofAuto().allocate(Frame.ANSWER_HEADER + LONGEST_REASON));
        for (Answer note : notes) {
            if (note.kind == Frame.END || note.kind == Frame.FAILURE) {
                frame.set(0, outlet.nextWord(note.kind, 0));
                frames.add(frame.segment().asSlice(0, writeNote(frame, note)).toArray(ValueLayout.JAVA_BYTE));
            }
        }
        notes.clear();
        wanted = false;
        return frames;
    }

    private void endBody(@Nullable FabricException failure) {
        Answer answer = bodies.removeFirst();
        Outbound body = requireNonNull(answer.body);
        Tickets.Ticket announced = answer.announced;
        answer.body = null;
        answer.announced = null;
        idle.push(answer);
        if (announced == null) {
            serving = false;
            if (failure == null) {
                body.complete();
            } else {
                body.fail(failure);
            }
            onServed.run();
        } else if (failure == null) {
            announced.state = Tickets.State.ASKED;
        } else {
            tickets.redeem(announced, failure);
        }
    }

    private Answer add(ArrayDeque<Answer> queue, int kind, int ticket) {
        Answer answer = idle.isEmpty() ? new Answer() : idle.pop();
        answer.kind = kind;
        answer.ticket = ticket;
        answer.reason = "";
        (wanted ? queue : idle).add(answer);
        return answer;
    }

    private static int writeNote(Slab frame, Answer note) {
        frame.set(Frame.TICKET, note.ticket);
        frame.set(Frame.ARGUMENT, note.argument);
        if (note.reason.isEmpty()) {
            return Frame.ANSWER_HEADER;
        }
        byte[] reason = note.reason.getBytes(UTF_8);
        int length = Math.min(reason.length, LONGEST_REASON);
        frame.write(Frame.ANSWER_HEADER, reason, 0, length);
        return Frame.ANSWER_HEADER + length;
    }
}
