package dev.weft.engine;

import dev.weft.api.Address;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import java.nio.ByteBuffer;

/**
 * A layer over two wires, for one message at a time. It puts in front of each attempt the offset at which that starts,
 * holds the send until the whole message has arrived, and moves to the second wire when the first breaks.
 */
final class ResumingLayer implements Transport, Sink {
    static final int HEADER = Long.BYTES;

    final Wire first = new Wire(this);
    final Wire second = new Wire(this);

    private final Sink above;
    private Outbound unacknowledged;
    private Inbound matched;

    ResumingLayer(Sink above) {
        this.above = above;
    }

    /** Breaks the first wire, and sends on the second what the receiving side still lacks. */
    void failOver() {
        first.close(new FabricException(ErrorCode.PEER_UNREACHABLE, "cut"));
        unacknowledged.seek(matched.position());
        second.routeTo(peer(address())).send(new Attempt(unacknowledged));
    }

    @Override
    public Address address() {
        return Wire.ADDRESS;
    }

    @Override
    public Route routeTo(Peer peer) {
        return message -> {
            unacknowledged = message;
            first.routeTo(peer).send(new Attempt(message));
        };
    }

    @Override
    public void disconnect(Peer peer, FabricException cause) {
        close(cause);
    }

    @Override
    public void resume() {
        first.resume();
        second.resume();
    }

    @Override
    public void close(FabricException cause) {
        first.close(cause);
        second.close(cause);
    }

    @Override
    public Peer peer(Address address) {
        return above.peer(address);
    }

    @Override
    public Inbound begin(Peer source, int flags, long tag, long data, long length) {
        if (matched == null) {
            matched = above.begin(source, flags, tag, data, length - HEADER);
        }
        return new Arrival(length);
    }

    @Override
    public boolean announce(Peer source, int flags, long tag, long data, long length, Announcement announcement) {
        announcement.fetch(begin(source, flags, tag, data, length));
        return true;
    }

    @Override
    public Target target() {
        return above.target();
    }

    @Override
    public void lost(Peer peer, FabricException cause) {
        // The other wire still reaches the peer.
    }

    private static final class Attempt extends Outbound {
        private final Outbound body;
        private final byte[] header;

        Attempt(Outbound body) {
            this.body = body;
            header = ByteBuffer.allocate(HEADER).putLong(body.position()).array();
            start(body.flags(), body.tag(), body.data(), HEADER + body.remaining());
        }

        @Override
        public Object buffer() {
            return position() < HEADER ? header : body.buffer();
        }

        @Override
        public long offset() {
            return position() < HEADER ? position() : body.offset();
        }

        @Override
        public long contiguous() {
            return position() < HEADER ? HEADER - position() : body.contiguous();
        }

        @Override
        public void advance(long count) {
            body.advance(position() < HEADER ? 0 : count);
            super.advance(count);
        }

        @Override
        public void complete() {
            // Leaving is not arriving.
        }

        @Override
        public void fail(FabricException cause) {
            // The body is sent again.
        }
    }

    private final class Arrival extends Inbound {
        private final byte[] header = new byte[HEADER];

        Arrival(long length) {
            start(length);
        }

        @Override
        public Object buffer() {
            return position() < HEADER ? header : matched.buffer();
        }

        @Override
        public long offset() {
            return position() < HEADER ? position() : matched.offset();
        }

        @Override
        public long contiguous() {
            return position() < HEADER ? HEADER - position() : matched.contiguous();
        }

        @Override
        public void advance(long count) {
            super.advance(count);
            if (position() >= HEADER) {
                matched.seek(ByteBuffer.wrap(header).getLong() + position() - HEADER);
            }
        }

        @Override
        public void spoil(FabricException cause) {
            matched.spoil(cause);
        }

        @Override
        public void complete() {
            matched.complete();
            unacknowledged.complete();
        }

        @Override
        public void fail(FabricException cause) {
            // The matched receive waits for the next attempt.
        }
    }
}
