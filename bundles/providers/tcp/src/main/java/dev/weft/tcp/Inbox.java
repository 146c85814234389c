package dev.weft.tcp;

import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Inbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Sink;
import dev.weft.engine.Slab;
import dev.weft.engine.Target;
import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;

/** Acts on the frames that a connection receives, and knows where the body that is arriving goes. */
final class Inbox {
    private final Station station;
    private final Sink sink;
    private final Peer peer;
    private final Outbox outbox;
    private final Awaited awaited;
    private final @Nullable Rendezvous rendezvous;

    private @Nullable Inbound body;
    private boolean acknowledgesBody;

    Inbox(Station station, Peer peer, Outbox outbox, Awaited awaited, @Nullable Rendezvous rendezvous) {
        this.station = station;
        this.peer = peer;
        this.outbox = outbox;
        this.awaited = awaited;
        this.rendezvous = rendezvous;
        sink = station.sink;
    }

    @Nullable
    Inbound body() {
        return body;
    }

    /** Offers a message that lies whole in the buffer, and returns whether it was taken. */
    boolean deliver(Frame frame, Slab bytes, int offset) throws ProtocolException {
        checkReceivable(frame);
        boolean taken =
                sink.deliver(peer, frame.flags, frame.tag, frame.data, bytes, offset, (int) frame.payloadLength);
        if (taken && frame.wantsAcknowledgement) {
            outbox.acknowledge();
        }
        return taken;
    }

    /** Acts on any other header, and returns false if it must be offered again later. */
    boolean begin(Frame frame) throws ProtocolException {
        acknowledgesBody = frame.wantsAcknowledgement && frame.operation != Frame.RESPONSE;
        switch (frame.operation) {
            case Frame.READ, Frame.WRITE -> {
                return serve(frame);
            }
            case Frame.READY_TO_SEND -> {
                checkReceivable(frame);
                return rendezvous().onReadyToSend(frame);
            }
            case Frame.RESPONSE -> body = awaited.onResponse(frame.payloadLength);
            case Frame.CLEAR_TO_SEND -> rendezvous().onClearToSend(frame.operationData);
            case Frame.RENDEZVOUS_DATA -> body = rendezvous().onData(frame);
            default -> {
                if (frame.isAcknowledgement()) {
                    awaited.onAcknowledgement();
                    return true;
                }
                checkReceivable(frame);
                body = sink.begin(peer, frame.flags, frame.tag, frame.data, frame.payloadLength);
                return body != null;
            }
        }
        return true;
    }

    /** Looks at the body after bytes have gone into it, and returns whether that ended it. */
    boolean endsBody(Inbound arriving) throws ProtocolException {
        if (arriving instanceof Target.Write write && write.failure() != null) {
            throw refusal("write", write.failure());
        } else if (arriving.remaining() > 0) {
            return false;
        }
        body = null;
        arriving.complete();
        if (acknowledgesBody) {
            outbox.acknowledge();
        }
        return true;
    }

    void close(FabricException cause) {
        Inbound cut = body;
        body = null;
        if (cut != null) {
            cut.fail(cause);
        }
        awaited.abandon(cause);
        if (rendezvous != null) {
            rendezvous.close(cause);
        }
    }

    private boolean serve(Frame frame) throws ProtocolException {
        Target target = sink.target();
        boolean reads = frame.operation == Frame.READ;
        if (reads ? !outbox.hasRoomForResponse() : !target.hasRoomFor(frame.flags)) {
            return false;
        }
        try {
            if (reads) {
                outbox.respond(target.read(peer, frame.ranges));
            } else {
                body = target.write(peer, frame.ranges, frame.flags, frame.data);
            }
            return true;
        } catch (FabricException e) {
            throw refusal(reads ? "read" : "write", e);
        }
    }

    /** No frame can report an error, so the connection has to end. */
    private static ProtocolException refusal(String access, FabricException cause) {
        return new ProtocolException("its " + access + " was refused: " + cause.getMessage());
    }

    private void checkReceivable(Frame frame) throws ProtocolException {
        if (!station.takes(frame.flags)) {
            throw new ProtocolException("it sent " + ((frame.flags & Flags.TAGGED) != 0 ? "a tagged" : "an untagged")
                    + " message, and this endpoint was opened without that capability");
        }
    }

    private Rendezvous rendezvous() throws ProtocolException {
        if (rendezvous == null) {
            throw new ProtocolException("it uses rendezvous, which was not agreed");
        }
        return rendezvous;
    }
}
