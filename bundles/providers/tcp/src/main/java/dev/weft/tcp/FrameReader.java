package dev.weft.tcp;

import dev.weft.engine.Inbound;
import dev.weft.engine.Transfer;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** The receiving half of a connection. Frames are read in bulk into a buffer, and large bodies straight to their place. */
final class FrameReader {
    /** After a large body another is likely, and what is read with its header has to be copied. */
    private static final int CAUTIOUS_READ = 4 << 10;

    /** Less is copied, which costs less than the system call that it then shares with the next frame. */
    private static final int LEAST_IN_PLACE = 32 << 10;

    /** The most for one system call, so that a huge message does not hold the domain. */
    private static final int MOST_IN_PLACE = 4 << 20;

    private final SocketChannel socket;
    private final SocketViews views;
    private final Inbox inbox;
    private final Staging staging;
    private final Frame frame = new Frame();

    /** Where the unused bytes of the buffer start. They end at its position. */
    private int start;

    private boolean cautious;
    private boolean stalled;

    FrameReader(SocketChannel socket, Staging staging, SocketViews views, Inbox inbox) {
        this.socket = socket;
        this.views = views;
        this.inbox = inbox;
        this.staging = staging;
    }

    /** Whether there is no room for the next frame, so that nothing is read until {@link #resume}. */
    boolean isStalled() {
        return stalled;
    }

    /** Whether the last read stopped inside a frame, so that another is likely to find more. */
    boolean expectsMore() {
        return inbox.body() != null || staging.bytes().position() > 0;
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
        Inbound current = inbox.body();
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

    /** While stalled: reads ahead as far as the buffer goes, and returns whether the stream ends there. */
    boolean findsEnd() throws IOException {
        int count;
        do {
            count = readIntoBuffer();
        } while (count > 0);
        return count < 0;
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
        if (cautious && inbox.body() == null) {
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
        Inbound body;
        while ((body = inbox.body()) != null ? fill(body, end) : frame.read(bytes, start, end) && dispatch(end)) {
            // Each step has moved the start on.
        }
        if (!stalled) {
            bytes.limit(end).position(start).compact(); // at most a part of one header is left
            start = 0;
        }
    }

    /** Gives the arriving body what is buffered, and returns whether that completed it. */
    private boolean fill(Inbound body, int end) throws ProtocolException {
        int count = (int) Math.min(end - start, body.remaining());
        body.write(staging.memory().segment(), start, count);
        start += count;
        return inbox.endsBody(body);
    }

    /** Acts on the header that was just read, and returns false if it was refused. */
    private boolean dispatch(int end) throws ProtocolException {
        int payload = start + frame.headerLength;
        // A control frame says nothing of the size of the next.
        cautious &= frame.payloadLength >= LEAST_IN_PLACE || (frame.payloadLength == 0 && !frame.isMessage());
        boolean whole = frame.isMessage() && frame.payloadLength <= end - payload;
        stalled = !(whole ? inbox.deliver(frame, staging.memory(), payload) : inbox.begin(frame));
        if (!stalled) {
            start = whole ? payload + (int) frame.payloadLength : payload;
        }
        return !stalled;
    }
}
