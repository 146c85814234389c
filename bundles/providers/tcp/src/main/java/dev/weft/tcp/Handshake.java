package dev.weft.tcp;

import dev.weft.spi.Closing;
import dev.weft.spi.Scheduler;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** A socket on its way to being a connection: it connects and asks, if it is ours, and reads the other side's greeting. */
final class Handshake {
    /** Told one of the two, once. After a greeting the socket is the listener's, to use or to {@link #abandon}. */
    interface Listener {
        void greeted(SocketChannel socket, Greeting greeting) throws IOException;

        void failed(IOException cause);
    }

    private final SocketChannel socket;
    private final Listener listener;
    private final Scheduler.Watch watch;
    private final ByteBuffer greeting = ByteBuffer.allocate(Greeting.LONGEST).limit(Greeting.HEADER);
    private @Nullable Greeting request;

    /** @param request what to send once the socket has connected, or null for one that was accepted */
    Handshake(SocketChannel socket, @Nullable Greeting request, Scheduler scheduler, Listener listener)
            throws IOException {
        this.socket = socket;
        this.request = request;
        this.listener = listener;
        watch = scheduler.watch(socket, SelectionKey.OP_READ, this::onReady);
        askIfConnected();
    }

    /** Sends a greeting in one write, because C does not reassemble it. */
    static void send(SocketChannel socket, Greeting greeting) throws IOException {
        ByteBuffer bytes = greeting.encode();
        socket.write(bytes);
        if (bytes.hasRemaining()) {
            throw new IOException("a new socket did not take a whole greeting");
        }
    }

    SocketChannel socket() {
        return socket;
    }

    /** Says no to a request, and hangs up. */
    void reject(Greeting rejection) {
        try {
            send(socket, rejection);
        } catch (IOException _) {
            // The caller has gone, and so needs no answer.
        }
        abandon();
    }

    void abandon() {
        watch.cancel();
        Closing.quietly(socket);
    }

    private void onReady() {
        try {
            if (request != null) {
                askIfConnected();
            } else if (readGreeting()) {
                watch.interest(0);
                listener.greeted(socket, Greeting.decode(greeting));
            }
        } catch (IOException e) {
            abandon();
            listener.failed(e);
        }
    }

    private void askIfConnected() throws IOException {
        if (request != null && socket.finishConnect()) {
            send(socket, request);
            request = null;
        }
        watch.interest(request == null ? SelectionKey.OP_READ : SelectionKey.OP_CONNECT);
    }

    private boolean readGreeting() throws IOException {
        while (greeting.hasRemaining()) {
            int count = socket.read(greeting);
            if (count < 0) {
                throw new EOFException("it hung up before greeting");
            } else if (count == 0) {
                return false;
            } else if (greeting.position() == Greeting.HEADER) {
                greeting.limit(Greeting.lengthOf(greeting));
            }
        }
        return true;
    }
}
