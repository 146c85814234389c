package dev.weft.tcp;

import dev.weft.api.FabricException;
import dev.weft.engine.Inbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Sink;
import dev.weft.engine.Transfer;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** The receiving half of a connection. Frames are read in bulk into a buffer, and large bodies straight to their place. */
final class FrameReader {
    /** After a large body another is likely, and what is read with its header has to be copied. */
    private static final int CAUTIOUS_READ = 4 << 10;

    /** Less is copied, which costs less than the system call that it then shares with the next frame. */
    private static final int LEAST_IN_PLACE = 32 << 10;

    /** The most for one system call, so that a huge message does not hold the domain. */
    private static final int MOST_IN_PLACE = 4 << 20;

    private final SocketChannel socket;
    private final Peer peer;
    private final Sink sink;
    private final SocketViews views;
    private final @Nullable Rendezvous rendezvous;
    private final Runnable acknowledge;
    private final Staging staging;
    private final Frame frame = new Frame();

    /** Where the unused bytes of the buffer start. They end at its position. */
    private int start;

    /** The message whose body is arriving. */
    private @Nullable Inbound current;

    private boolean cautious;
    private boolean stalled;

    FrameReader(
            Station station,
            SocketChannel socket,
            Peer peer,
            ByteOrder order,
            @Nullable Rendezvous rendezvous,
            Runnable acknowledge) {
        this.socket = socket;
        this.peer = peer;
        this.rendezvous = rendezvous;
        this.acknowledge = acknowledge;
        sink = station.sink();
        views = station.views();
        staging = new Staging(order);
    }

    /** Whether the sink has refused the next message, so that nothing is read until {@link #resume}. */
    boolean isStalled() {
        return stalled;
    }

    /** Whether the last read stopped inside a frame, so that another is likely to find more. */
    boolean expectsMore() {
        return current != null || staging.bytes().position() > 0;
    }

    /** Offers the buffered frames again. */
    void resume() throws IOException {
        stalled = false;
        parse();
    }

    /** Reads once, delivers what that completes, and returns whether there was anything. */
    boolean read() throws IOException {
        if (stalled) {
            return false;
        }
        ByteBuffer place = current == null ? null : views.at(current, LEAST_IN_PLACE, MOST_IN_PLACE);
        int count = current != null && place != null ? readInPlace(current, place) : readIntoBuffer();
        if (count < 0) {
            throw new EOFException("it has closed or died");
        }
        if (count > 0) {
            parse();
        }
        return count > 0;
    }

    void close(FabricException cause) {
        if (current != null) {
            current.fail(cause);
            current = null;
        }
    }

    private int readInPlace(Inbound message, ByteBuffer place) throws IOException {
        try {
            int count = socket.read(place);
            message.advance(Math.max(0, count));
            cautious = true;
            return count;
        } catch (IllegalStateException | WrongThreadException | InternalError e) {
            message.spoil(Transfer.badBuffer(e));
            return readIntoBuffer();
        }
    }

    private int readIntoBuffer() throws IOException {
        ByteBuffer bytes = staging.bytes();
        if (cautious && current == null) {
            bytes.limit(Math.min(bytes.capacity(), bytes.position() + CAUTIOUS_READ));
        }
        int count = socket.read(bytes);
        if (!bytes.limit(bytes.capacity()).hasRemaining()) {
            staging.grow();
        }
        return count;
    }

    private void parse() throws IOException {
        ByteBuffer bytes = staging.bytes();
        int end = bytes.position();
        while (current != null ? fill(current, end) : frame.read(bytes, start, end) && dispatch(end)) {
            // Each step has moved the start on.
        }
        if (!stalled) {
            bytes.limit(end).position(start).compact(); // at most a part of one header is left
            start = 0;
        }
    }

    /** Gives the arriving message what is buffered, and returns whether that completed it. */
    private boolean fill(Inbound message, int end) {
        int count = (int) Math.min(end - start, message.remaining());
        message.write(staging.memory().segment(), start, count);
        start += count;
        if (message.remaining() > 0) {
            return false;
        }
        current = null;
        message.complete();
        acknowledgeIfAsked();
        return true;
    }

    /** Acts on the header that was just read, and returns false if the sink refused it. */
    private boolean dispatch(int end) throws ProtocolException {
        int body = start + frame.headerLength;
        switch (frame.operation) {
            case Frame.READY_TO_SEND -> stalled = !rendezvous().onReadyToSend(frame);
            case Frame.CLEAR_TO_SEND -> rendezvous().onClearToSend(frame.operationData);
            case Frame.RENDEZVOUS_DATA -> current = rendezvous().onData(frame);
            default -> {
                cautious &= frame.payloadLength >= LEAST_IN_PLACE;
                if (frame.payloadLength <= end - body) {
                    return deliverWhole(body, (int) frame.payloadLength);
                }
                current = sink.begin(peer, frame.flags, frame.tag, frame.data, frame.payloadLength);
                stalled = current == null;
            }
        }
        if (!stalled) {
            start = body;
        }
        return !stalled;
    }

    private boolean deliverWhole(int body, int length) {
        stalled = !sink.deliver(peer, frame.flags, frame.tag, frame.data, staging.memory(), body, length);
        if (!stalled) {
            start = body + length;
            acknowledgeIfAsked();
        }
        return !stalled;
    }

    private void acknowledgeIfAsked() {
        if (frame.wantsAcknowledgement) {
            acknowledge.run();
        }
    }

    private Rendezvous rendezvous() throws ProtocolException {
        if (rendezvous == null) {
            throw new ProtocolException("it uses rendezvous, which was not agreed");
        }
        return rendezvous;
    }
}
