package dev.weft.ucx;

import static java.util.Objects.requireNonNull;

import dev.weft.api.FabricException;
import dev.weft.engine.Outbound;
import dev.weft.engine.Route;
import dev.weft.engine.Slab;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sending half of a link. It takes turns between this side's requests and the answers that it owes. */
final class Outlet implements Route {
    /** UCX sends no longer frame at once, on any transport's defaults. */
    private static final int LONGEST_SHORT = 256;

    private static final int LONGEST_RECORD = Inbox.recordLength(Frame.LONGEST);
    private static final int MOST_FRAMES_PER_TURN = 32;

    final Tickets tickets = new Tickets();
    final Answers answers;

    private final Requests requests = new Requests(this, tickets);
    private final Runnable needsProgress;

    /** Null until the link is open, and once it has ended. */
    private @Nullable Channel channel;

    /** The same, but only while it is ready and no request waits. */
    private @Nullable Channel clear;

    /** The message that completes when the channel is ready again. */
    private @Nullable Outbound leaving;

    private long remoteLink;
    private int number;
    private int credit = Frame.WINDOW;
    private boolean pumping;
    private boolean bodysTurn;

    Outlet(Runnable needsProgress, Runnable onServed) {
        this.needsProgress = needsProgress;
        answers = new Answers(this, tickets, onServed);
    }

    void open(Channel channel, long remoteLink) {
        this.channel = channel;
        this.remoteLink = remoteLink;
        flush();
    }

    @Override
    public boolean trySendShort(Object buffer, long offset, long length, int flags, long tag, long data) {
        Channel ready = clear;
        if (ready == null || length > LONGEST_SHORT || credit < LONGEST_RECORD) {
            return false;
        }
        Slab frame = ready.frame;
        int header = Frame.shortHeader(flags);
        frame.set(0, Frame.word(Frame.SHORT, flags, number, remoteLink));
        frame.set(Frame.TAG, tag);
        frame.set(Frame.DATA, data);
        frame.write(header, buffer, offset, (int) length);
        if (!ready.trySend(header + (int) length)) {
            return false;
        }
        number++;
        credit -= Inbox.recordLength(header + (int) length);
        return true;
    }

    @Override
    public void send(Outbound operation) {
        clear = null;
        requests.add(operation);
        flush();
    }

    void grant(long amount) {
        Frame.expect(amount > 0 && amount <= Frame.WINDOW - credit, "credit for what was never sent");
        credit += (int) amount;
    }

    /** Sends what can go now, and leaves the rest to progress. */
    void flush() {
        pump();
        if (isBusy()) {
            needsProgress.run();
        }
    }

    /** Whether it has work that no frame of the peer will announce. */
    boolean isBusy() {
        Channel open = channel;
        return open != null
                && (leaving != null
                        || !open.isReady()
                        || open.failure() != 0
                        || answers.hasNotes()
                        || answers.hasBodies()
                        || canRequest());
    }

    /** Returns how many frames it has sent or seen off. */
    int pump() {
        Channel open = channel;
        if (open == null || pumping) {
            return 0; // a completion may post an operation that waited behind a fence
        }
        pumping = true;
        clear = null;
        try {
            int work = 0;
            while (work < MOST_FRAMES_PER_TURN && open.isReady() && open.failure() == 0) {
                if (!step(open.frame)) {
                    clear = requests.isEmpty() ? open : null;
                    break;
                }
                work++;
            }
            return work;
        } finally {
            pumping = false;
        }
    }

    /** Sends the frame that has been written from its second word on. The message, if any, completes once it has left. */
    void send(int kind, int flags, int length, @Nullable Outbound finished) {
        Channel open = requireNonNull(channel);
        open.frame.set(0, nextWord(kind, flags));
        credit -= kind <= Frame.ABORT ? Inbox.recordLength(length) : 0;
        if (open.send(length) && finished != null) {
            finished.complete();
        } else {
            leaving = finished;
        }
    }

    long nextWord(int kind, int flags) {
        return Frame.word(kind, flags, number++, remoteLink);
    }

    /** Fails all that it holds, and returns the frames that the peer should still get. */
    List<byte[]> close(FabricException cause) {
        Channel open = channel;
        channel = null;
        clear = null;
        Outbound last = leaving;
        leaving = null;
        if (last != null && requireNonNull(open).isReady() && open.failure() == 0) {
            last.complete();
        } else if (last != null) {
            last.fail(cause);
        }
        List<byte[]> frames = answers.close(cause);
        do {
            requests.failAll(cause);
            tickets.failAll(cause);
        } while (!requests.isEmpty());
        return frames;
    }

    private boolean step(Slab frame) {
        Outbound left = leaving;
        bodysTurn = !bodysTurn;
        if (left != null) {
            leaving = null;
            left.complete();
        } else if (answers.hasNotes()) {
            answers.sendNote(frame);
        } else if (answers.hasBodies() && (bodysTurn || !canRequest())) {
            answers.sendBody(frame);
        } else if (canRequest()) {
            requests.sendNext(frame);
        } else {
            return false;
        }
        return true;
    }

    private boolean canRequest() {
        return !requests.isEmpty() && credit >= LONGEST_RECORD;
    }
}
