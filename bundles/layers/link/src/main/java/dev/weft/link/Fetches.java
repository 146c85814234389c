package dev.weft.link;

import static java.util.Objects.requireNonNull;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Announcement;
import dev.weft.engine.Inbound;
import dev.weft.engine.Pool;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The long transfers that this side takes in. */
final class Fetches {
    /** Ends a transfer's target. */
    interface Ending {
        void end(Inbound target, @Nullable FabricException failure);
    }

    private static final Ending PLAINLY = (target, failure) -> {
        if (failure == null) {
            target.complete();
        } else {
            target.fail(failure);
        }
    };

    /** The claim on bytes that wait at the peer. */
    final class Fetch extends PieceQueue.Load implements Announcement {
        private final int index;
        private long id;
        private @Nullable Inbound target;
        private Ending ending = PLAINLY;
        private @Nullable FabricException failure;

        private Fetch(int index) {
            this.index = index;
        }

        @Override
        public void fetch(Inbound target) {
            fetch(target, PLAINLY);
        }

        void fetch(Inbound target, Ending ending) {
            this.target = target;
            this.ending = ending;
            failure = null;
            if (closure != null) {
                end(closure);
            } else {
                unasked.add(this);
                link.attendSoon();
            }
        }

        /** For one that was refused. */
        void discard() {
            pool.give(index);
        }

        private void end(@Nullable FabricException cause) {
            Inbound ended = requireNonNull(target);
            target = null;
            discard();
            ending.end(ended, cause);
        }
    }

    private final Pool<Fetch> pool = new Pool<>(Fetch::new);
    private final ArrayDeque<Fetch> unasked = new ArrayDeque<>(0);
    private final PieceQueue<Fetch> queue = new PieceQueue<>();
    private final ArrayDeque<Piece> arriving = new ArrayDeque<>(0);
    private final ArrayDeque<Piece> spare = new ArrayDeque<>(0);
    private final Link link;
    private @Nullable FabricException closure;

    Fetches(Link link) {
        this.link = link;
    }

    Fetch claim(long id) {
        Fetch fetch = pool.take();
        fetch.id = id;
        return fetch;
    }

    /** Asks for what has found its target, as far as there is room. */
    void ask(Outflow answers) {
        while (!unasked.isEmpty() && answers.reserve(0) != FrameRing.FULL) {
            Fetch fetch = unasked.removeFirst();
            answers.commit(Wire.FETCH, Flags.TAGGED, fetch.id, 0);
            queue.add(fetch, requireNonNull(fetch.target).length());
        }
    }

    /** How many pieces one is ahead of the one that must come next. */
    int lead(long header) {
        return Wire.piecesAhead(header, queue.started());
    }

    /** Takes the next piece, whose bytes follow. */
    Inbound begin(Conduit conduit, boolean spoiled, long length) {
        Fetch fetch = queue.next();
        if (fetch == null || length != (spoiled ? 0 : fetch.nextLength())) {
            throw Wire.violation("it sends a piece of " + length + " bytes that was not asked for");
        } else if (spoiled) {
            fetch.failure = new FabricException(
                    ErrorCode.BAD_BUFFER, "the sender's buffer became unusable before the message was copied");
        }
        Piece piece = spare.isEmpty() ? new Piece() : spare.pop();
        arriving.add(piece.of(fetch, conduit, length));
        queue.start();
        return piece;
    }

    boolean isIdle() {
        return queue.isEmpty();
    }

    /** The number of pieces that have arrived. */
    int confirmed() {
        return queue.confirmed();
    }

    /** A figure that changes while bytes arrive. */
    long motion() {
        return arriving.isEmpty() ? 0 : arriving.getFirst().position();
    }

    /** Forgets the pieces that have not arrived whole. Their paths may go on, but no longer write anywhere. */
    void restart() {
        while (!arriving.isEmpty()) {
            arriving.removeFirst().fetch = null;
        }
        queue.rewind();
    }

    void close(FabricException cause) {
        closure = cause;
        restart();
        queue.clear(fetch -> fetch.end(cause));
        while (!unasked.isEmpty()) {
            unasked.removeFirst().end(cause);
        }
    }

    private void confirmWhole() {
        while (!arriving.isEmpty() && arriving.getFirst().whole) {
            spare.push(arriving.removeFirst());
            Fetch fetch = queue.confirm();
            link.acknowledgeSoon();
            if (fetch != null) {
                fetch.end(fetch.failure);
            }
        }
    }

    private final class Piece extends Inbound {
        private @Nullable Fetch fetch;
        private @Nullable Conduit conduit;
        private long start;
        private boolean whole;

        Piece of(Fetch fetch, Conduit conduit, long length) {
            this.fetch = fetch;
            this.conduit = conduit;
            start = fetch.started;
            whole = false;
            start(length);
            return this;
        }

        @Override
        public @Nullable Object buffer() {
            return fetch == null ? null : target().buffer();
        }

        @Override
        public long offset() {
            return fetch == null ? 0 : target().offset();
        }

        @Override
        public long contiguous() {
            return fetch == null ? remaining() : Math.min(remaining(), target().contiguous());
        }

        @Override
        public boolean isRevocable() {
            return fetch != null && target().isRevocable();
        }

        @Override
        public void spoil(FabricException cause) {
            if (fetch != null) {
                target().spoil(cause);
            }
        }

        @Override
        public void complete() {
            conduit = null;
            whole = true;
            confirmWhole();
        }

        /** It stays in the way of the pieces behind it, until the sender starts again, as it does for a bad buffer. */
        @Override
        public void fail(FabricException cause) {
            if (fetch != null && cause.code() != ErrorCode.BAD_BUFFER) {
                requireNonNull(conduit).falter(cause);
            }
            conduit = null;
        }

        private Inbound target() {
            Inbound target = requireNonNull(requireNonNull(fetch).target);
            target.seek(start + position());
            return target;
        }
    }
}
