package dev.weft.link;

import static java.util.Objects.requireNonNull;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Outbound;
import dev.weft.engine.Pool;
import dev.weft.engine.Slab;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The long transfers that this side supplies. No copy is kept: a piece is repeated from its buffer. */
final class Shipments {
    private static final int MOST_PIECES = 64;
    private static final int MOST_STAGED = 4;
    private static final long MOST_BYTES = 4L * PieceQueue.PIECE;

    /** A peer has at most 1,024 reads outstanding, and this side as many operations. */
    private static final int MOST_SHIPMENTS = 4096;

    /** It ends when nothing holds it: the wait for its acknowledgement, that for an answer, and each piece in a path. */
    final class Shipment extends PieceQueue.Load {
        final int id;
        private @Nullable Outbound source;
        private @Nullable FabricException failure;
        private boolean offered;
        private boolean ofRegion;
        private int holds;

        private Shipment(int id) {
            this.id = id;
        }

        void awaitAnswer() {
            holds++;
        }

        /** A write that is denied at once is never fetched. */
        void answered(@Nullable FabricException denial) {
            withdraw(denial);
            release(denial);
        }

        private void withdraw(@Nullable FabricException cause) {
            if (offered) {
                offered = false;
                release(cause);
            }
        }

        private void release(@Nullable FabricException cause) {
            failure = failure == null ? cause : failure;
            if (--holds == 0) {
                Outbound ended = requireNonNull(source);
                source = null;
                pool.give(id);
                if (failure == null) {
                    ended.complete();
                } else {
                    ended.fail(failure);
                }
            }
        }
    }

    private final Pool<Shipment> pool = new Pool<>(Shipment::new);
    private final PieceQueue<Shipment> queue = new PieceQueue<>();
    private final ArrayDeque<Piece> spare = new ArrayDeque<>(0);
    private final Stages stages;
    private final Runnable onBadBuffer;
    private final Runnable onRoom;
    private int staged;
    private @Nullable Conduit conduit;
    private int ticket;
    private int pieces;

    /** @param onBadBuffer sees to a {@link #restart}, since a piece is then missing */
    Shipments(Stages stages, Runnable onBadBuffer, Runnable onRoom) {
        this.stages = stages;
        this.onRoom = onRoom;
        this.onBadBuffer = onBadBuffer;
    }

    boolean hasRoom() {
        return pool.inUse() < MOST_SHIPMENTS;
    }

    /** Keeps a transfer until the peer has fetched it. */
    Shipment offer(Outbound source, boolean ofRegion) {
        Shipment shipment = pool.take();
        shipment.ofRegion = ofRegion;
        shipment.source = source;
        shipment.failure = null;
        shipment.offered = true;
        shipment.holds = 1;
        return shipment;
    }

    void fetch(long id) {
        Shipment shipment = pool.find(id);
        if (shipment == null || !shipment.offered) {
            throw Wire.violation("it asks for transfer " + id + ", which does not wait");
        }
        shipment.offered = false;
        queue.add(shipment, requireNonNull(shipment.source).length());
    }

    /** Whether no path reads from a buffer. */
    boolean isIdle() {
        return spare.size() == pieces;
    }

    boolean isAcknowledged() {
        return queue.isEmpty();
    }

    void pump() {
        for (Shipment shipment; conduit != null && hasRoomForPiece() && (shipment = queue.next()) != null; ) {
            if (shipment.ofRegion && !stages.hasRoom(onRoom)) {
                break;
            }
            Conduit way = conduit;
            long start = shipment.started;
            int length = shipment.nextLength();
            int number = queue.started();
            queue.start();
            if (shipment.failure == null) {
                shipment.failure = requireNonNull(shipment.source).closedBuffer();
            }
            Slab stage = shipment.failure == null && shipment.ofRegion ? stage(shipment, start, length) : null;
            if (shipment.failure != null) {
                way.signal(Wire.pieceHeader(Wire.SPOILED, ticket, number), 0);
            } else {
                Piece piece = spare.isEmpty() ? new Piece() : spare.pop();
                way.route()
                        .send(piece.of(
                                shipment, way, stage, start, length, Wire.pieceHeader(Wire.PIECE, ticket, number)));
            }
        }
    }

    /** Takes the low 16 bits of the number of pieces that have arrived. */
    void acknowledge(long count) {
        for (int news = (short) (count - queue.confirmed()); news > 0; news--) {
            if (queue.isEmpty()) {
                throw Wire.violation("it acknowledges more pieces than there are");
            } else if (queue.started() == queue.confirmed()) {
                queue.start(); // it arrived on the path before
            }
            Shipment whole = queue.confirm();
            if (whole != null) {
                whole.release(null);
            }
        }
    }

    void restart(@Nullable Conduit conduit, int ticket) {
        this.conduit = conduit;
        this.ticket = ticket;
        queue.rewind();
    }

    void close(FabricException cause) {
        conduit = null;
        queue.clear(shipment -> shipment.release(cause));
        for (int id = 0; id < pool.size(); id++) {
            pool.get(id).withdraw(cause);
        }
    }

    private @Nullable Slab stage(Shipment shipment, long start, int length) {
        Outbound source = requireNonNull(shipment.source);
        Slab stage = stages.take();
        try {
            source.seek(start);
            source.read(stage, 0, length);
            staged++;
            return stage;
        } catch (FabricException unusable) {
            shipment.failure = unusable;
            stages.give(stage);
            return null;
        }
    }

    private boolean hasRoomForPiece() {
        return staged < MOST_STAGED
                && queue.started() - queue.confirmed() < MOST_PIECES
                && queue.bytesUnderWay() < MOST_BYTES;
    }

    private final class Piece extends Outbound {
        private @Nullable Shipment shipment;
        private @Nullable Conduit way;
        private @Nullable Slab stage;
        private long start;

        Piece() {
            pieces++;
        }

        Piece of(Shipment shipment, Conduit way, @Nullable Slab stage, long start, int length, long header) {
            this.stage = stage;
            this.shipment = shipment;
            this.way = way;
            this.start = start;
            shipment.holds++;
            way.pieces++;
            start(Flags.DATA, 0, header, length);
            return this;
        }

        @Override
        public Object buffer() {
            return stage != null ? stage.segment() : source().buffer();
        }

        @Override
        public long offset() {
            return stage != null ? position() : source().offset();
        }

        @Override
        public long contiguous() {
            return stage != null ? remaining() : Math.min(remaining(), source().contiguous());
        }

        @Override
        public void complete() {
            end(null);
        }

        @Override
        public void fail(FabricException cause) {
            boolean badBuffer = cause.code() == ErrorCode.BAD_BUFFER;
            if (badBuffer) {
                onBadBuffer.run();
            } else {
                requireNonNull(way).falter(cause);
            }
            end(badBuffer ? cause : null);
        }

        private Outbound source() {
            Outbound source = requireNonNull(requireNonNull(shipment).source);
            source.seek(start + position());
            return source;
        }

        private void end(@Nullable FabricException cause) {
            if (stage != null) {
                stages.give(stage);
                stage = null;
                staged--;
                onRoom.run();
            }
            requireNonNull(way).pieces--;
            requireNonNull(shipment).release(cause);
            shipment = null;
            way = null;
            spare.push(this);
        }
    }
}
