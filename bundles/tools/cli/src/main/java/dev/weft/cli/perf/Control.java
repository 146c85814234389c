package dev.weft.cli.perf;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** The socket on which the leader directs the follower. A message is a verb and its words. */
final class Control implements AutoCloseable {
    enum Verb {
        PLAN,
        ADDRESS,
        PLAY,
        PLAYED,
        END,
        QUIT,
        FAILED
    }

    record Message(Verb verb, List<String> words) {}

    private static final String HELLO = "weft perf 2";
    private static final int PATIENCE_MILLIS = 10_000;

    private final Socket socket;
    private final DataOutputStream out;
    private final BlockingQueue<Message> inbox = new LinkedBlockingQueue<>();
    private volatile @Nullable String failure;

    Control(Socket socket) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
        DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        greet(in);
        Thread.ofPlatform().daemon().name("weft-perf-control").start(() -> listen(in));
    }

    static Control connect(InetSocketAddress server) throws IOException {
        Socket socket = new Socket();
        try {
            socket.connect(server, PATIENCE_MILLIS);
        } catch (IOException e) {
            throw new IOException("cannot connect to " + HostAndPort.format(server) + ": " + e.getMessage(), e);
        }
        return new Control(socket);
    }

    String localHost() {
        return socket.getLocalAddress().getHostAddress();
    }

    boolean isLocal() {
        return socket.getInetAddress().isLoopbackAddress()
                || socket.getInetAddress().equals(socket.getLocalAddress());
    }

    void send(Verb verb, Object... words) throws IOException {
        checkAlive();
        out.writeUTF(verb.name());
        out.writeByte(words.length);
        for (Object word : words) {
            out.writeUTF(word.toString());
        }
        out.flush();
    }

    Message receive() throws InterruptedException {
        Message message = inbox.take();
        if (message.verb() == Verb.FAILED) {
            checkAlive();
        }
        return message;
    }

    List<String> expect(Verb verb) throws InterruptedException {
        Message message = receive();
        if (message.verb() != verb) {
            throw new IllegalStateException("the other side said " + message.verb() + " instead of " + verb);
        }
        return message.words();
    }

    void checkAlive() {
        if (failure != null) {
            throw new IllegalStateException(failure);
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private void greet(DataInputStream in) throws IOException {
        byte[] hello = HELLO.getBytes(StandardCharsets.US_ASCII);
        try {
            out.write(hello);
            out.flush();
            socket.setSoTimeout(PATIENCE_MILLIS);
            if (!Arrays.equals(hello, in.readNBytes(hello.length))) {
                throw new IOException("it greets otherwise");
            }
            socket.setSoTimeout(0);
        } catch (IOException e) {
            String other = HostAndPort.format((InetSocketAddress) socket.getRemoteSocketAddress());
            throw new IOException(other + " is not this version of weft perf: " + e.getMessage(), e);
        }
    }

    private void listen(DataInputStream in) {
        String reason = "the other side has gone";
        try {
            while (true) {
                Verb verb = Verb.valueOf(in.readUTF());
                List<String> words = new ArrayList<>();
                for (int count = in.readUnsignedByte(); count > 0; count--) {
                    words.add(in.readUTF());
                }
                if (verb == Verb.FAILED) {
                    reason = "the other side failed: " + String.join(" ", words);
                    break;
                }
                inbox.add(new Message(verb, words));
            }
        } catch (IOException | IllegalArgumentException _) {
            // The first reason stands.
        }
        failure = reason;
        inbox.add(new Message(Verb.FAILED, List.of()));
    }
}
