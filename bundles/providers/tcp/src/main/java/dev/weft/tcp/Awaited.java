package dev.weft.tcp;

import dev.weft.api.FabricException;
import dev.weft.engine.Inbound;
import dev.weft.engine.Outbound;
import java.net.ProtocolException;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The operations that have been sent on a connection and wait for the peer. Acknowledgements and responses carry no id:
 * each belongs to the oldest operation that waits for one of its kind.
 */
final class Awaited {
    private final ArrayDeque<Outbound> unacknowledged = new ArrayDeque<>();
    private final ArrayDeque<Inbound> unanswered = new ArrayDeque<>();

    /** They have all failed, so what still comes for them is dropped. */
    private boolean abandoned;

    /** Keeps an operation if it must wait for the peer, and returns whether it does. */
    boolean keeps(Outbound sent) {
        Inbound result = sent.result();
        return result != null ? unanswered.add(result) : sent.needsAcknowledgement() && unacknowledged.add(sent);
    }

    boolean hasRma() {
        return !unanswered.isEmpty() || unacknowledged.stream().anyMatch(sent -> sent.kind() == Outbound.Kind.WRITE);
    }

    void onAcknowledgement() throws ProtocolException {
        if (!unacknowledged.isEmpty()) {
            unacknowledged.removeFirst().complete();
        } else if (!abandoned) {
            throw new ProtocolException("it sent an acknowledgement that nobody asked for");
        }
    }

    /** Where a response of this length goes. */
    Inbound onResponse(long length) throws ProtocolException {
        if (abandoned) {
            return new Dropped(length);
        } else if (unanswered.isEmpty()) {
            throw new ProtocolException("it sent a response that nobody asked for");
        } else if (unanswered.getFirst().length() != length) {
            throw new ProtocolException(
                    "it answers a read of " + unanswered.getFirst().length() + " bytes with " + length);
        }
        return unanswered.removeFirst();
    }

    void abandon(FabricException cause) {
        abandoned = true;
        while (!unacknowledged.isEmpty()) {
            unacknowledged.removeFirst().fail(cause);
        }
        while (!unanswered.isEmpty()) {
            unanswered.removeFirst().fail(cause);
        }
    }

    private static final class Dropped extends Inbound {
        Dropped(long length) {
            start(length);
        }

        @Override
        public @Nullable Object buffer() {
            return null;
        }

        @Override
        public long offset() {
            return 0;
        }

        @Override
        public long contiguous() {
            return remaining();
        }

        @Override
        public void spoil(FabricException cause) {}

        @Override
        public void complete() {}

        @Override
        public void fail(FabricException cause) {}
    }
}
