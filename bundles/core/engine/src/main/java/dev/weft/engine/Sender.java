package dev.weft.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.spi.Buffers;
import dev.weft.spi.CompletionSink;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Accepts sends and reports how they ended. */
final class Sender {
    static final int ENVELOPE_FLAGS = Flags.TAGGED | Flags.DATA;
    private static final byte[] NOTHING = {};

    private final CompletionSink completions;
    private final ArrayDeque<Send> idle = new ArrayDeque<>();
    private final int sendsPerPeer;
    private int made;
    private int unsentInjects;

    Sender(CompletionSink completions, int sendsPerPeer) {
        this.sendsPerPeer = sendsPerPeer;
        this.completions = completions;
    }

    boolean send(
            Route route,
            Peer peer,
            Object buffer,
            long offset,
            long length,
            long tag,
            long data,
            int flags,
            long context) {

        if (!route.trySend(buffer, offset, length, flags & ENVELOPE_FLAGS, tag, data)) {
            return enqueue(route, peer, buffer, offset, length, tag, data, flags, context);
        }
        left(peer.number, length, tag, data, flags, context);
        return true;
    }

    /** Ends a send that left within its call. */
    void left(long peer, long length, long tag, long data, int flags, long context) {
        if ((flags & Flags.INJECT) == 0) {
            completions.add(context, flags | Flags.SEND, length, tag, data, peer);
        }
    }

    boolean isIdle() {
        return idle.size() == made;
    }

    boolean hasUnsentInjects() {
        return unsentInjects > 0;
    }

    private boolean enqueue(
            Route route,
            Peer peer,
            Object buffer,
            long offset,
            long length,
            long tag,
            long data,
            int flags,
            long context) {
        if (peer.outstandingSends == sendsPerPeer) {
            return false;
        }
        if (idle.isEmpty()) {
            idle.push(new Send());
            made++;
        }
        Send send = idle.pop();
        send.accept(peer, buffer, offset, length, tag, data, flags, context);
        route.send(send);
        return true;
    }

    /** A send that could not leave within its call. */
    private final class Send extends Outbound {
        private @Nullable Peer peer;
        private Object buffer = NOTHING;
        private long start;
        private long context;
        private boolean injected;
        private byte[] copy = NOTHING;

        void accept(Peer peer, Object buffer, long offset, long length, long tag, long data, int flags, long context) {
            injected = (flags & Flags.INJECT) != 0;
            if (injected) {
                if (copy.length < length) {
                    copy = new byte[Integer.highestOneBit(2 * (int) length - 1)];
                }
                Buffers.copy(buffer, offset, copy, 0, length);
                unsentInjects++;
            }
            this.buffer = injected ? copy : buffer;
            this.start = injected ? 0 : offset;
            this.peer = peer;
            this.context = context;
            peer.outstandingSends++;
            start(flags & ENVELOPE_FLAGS, tag, data, length);
        }

        @Override
        public Object buffer() {
            return buffer;
        }

        @Override
        public long offset() {
            return start + position();
        }

        @Override
        public long contiguous() {
            return remaining();
        }

        @Override
        public void complete() {
            if (!injected) {
                report(length());
            }
            release();
        }

        @Override
        public void fail(FabricException cause) {
            report(0);
            completions.annotate(length(), null, cause);
            release();
        }

        private void report(long sent) {
            int flags = flags() | Flags.SEND | (injected ? Flags.INJECT : 0);
            completions.add(context, flags, sent, tag(), data(), requireNonNull(peer).number);
        }

        private void release() {
            requireNonNull(peer).outstandingSends--;
            if (injected) {
                unsentInjects--;
            }
            peer = null;
            buffer = NOTHING;
            idle.push(this);
        }
    }
}
