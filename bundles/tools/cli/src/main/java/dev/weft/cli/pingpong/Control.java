package dev.weft.cli.pingpong;

import dev.weft.api.Address;
import java.io.IOException;
import java.io.PushbackInputStream;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;

/** The TCP connection on which the two sides swap names, start each size together and compare counts. */
final class Control implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(20);
    /** How long one side may go on after the other has finished. */
    static final Duration GRACE = Duration.ofSeconds(2);

    static final String GONE = "the other side has gone";

    private static final int LONGEST_NAME = 1024;
    private static final int COUNT_LENGTH = 10;
    private static final String READY = "q\0";
    private static final String GO = "a\0";
    private static final String COUNTED = "cnt ok\0";

    private final Socket socket;
    private final PushbackInputStream in;
    private Runnable whileWaiting = () -> {};

    private Control(Socket socket) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(1);
        in = new PushbackInputStream(socket.getInputStream());
    }

    static Control accept(InetSocketAddress local) throws IOException {
        try (ServerSocket listener = new ServerSocket()) {
            listener.bind(local);
            return new Control(listener.accept());
        } catch (IOException e) {
            throw new IOException("cannot listen on " + Names.spell(local) + ": " + e.getMessage(), e);
        }
    }

    static Control connect(InetSocketAddress local, InetSocketAddress server) throws IOException {
        Socket socket = new Socket();
        try {
            socket.bind(local);
            socket.connect(server, (int) PATIENCE.toMillis());
            return new Control(socket);
        } catch (IOException e) {
            socket.close();
            throw new IOException("cannot connect to " + Names.spell(server) + ": " + e.getMessage(), e);
        }
    }

    /** The other side may need an acknowledgement, or a lost packet again, before it can answer here. */
    void whileWaiting(Runnable progress) {
        whileWaiting = progress;
    }

    /** In one write, because C takes each field from a single read. */
    void sendName(Address address) throws IOException {
        Names.Name name = Names.encode(address);
        send(ByteBuffer.allocate(2 * Integer.BYTES + name.bytes().remaining())
                .putInt(name.bytes().remaining())
                .order(ByteOrder.nativeOrder())
                .putInt(name.format())
                .put(name.bytes())
                .array());
    }

    Address receiveName() throws IOException {
        int length = ByteBuffer.wrap(receive(Integer.BYTES)).getInt();
        if (length < 0 || length > LONGEST_NAME) {
            throw new IOException("the other side sent no endpoint name; is it a pingpong with the same -e?");
        }
        int format = ByteBuffer.wrap(receive(Integer.BYTES))
                .order(ByteOrder.nativeOrder())
                .getInt();
        return Names.decode(new Names.Name(format, ByteBuffer.wrap(receive(length))));
    }

    void startTogether(boolean client) throws IOException {
        if (client) {
            send(READY);
            expect(GO);
        } else {
            expect(READY);
            send(GO);
        }
    }

    /** Returns how many answers the client got, which both sides print. */
    long shareCount(boolean client, int answers) throws IOException {
        if (client) {
            send(Arrays.copyOf(Integer.toString(answers).getBytes(StandardCharsets.US_ASCII), COUNT_LENGTH));
            expect(COUNTED);
            return answers;
        }
        String count = receiveText(COUNT_LENGTH);
        if (!count.matches("\\d+\\x00*")) {
            throw outOfStep();
        }
        send(COUNTED);
        return Long.parseLong(count.replace("\0", ""));
    }

    /** Says that this side is done, and gives the other a moment to get what it lacks, such as an acknowledgement. */
    void linger() throws IOException {
        socket.shutdownOutput();
        long start = System.nanoTime();
        while (!isClosed() && System.nanoTime() - start < GRACE.toNanos()) {
            whileWaiting.run();
        }
    }

    /** Takes up to a millisecond. */
    boolean isClosed() throws IOException {
        byte[] next = new byte[1];
        int count = read(next, 0);
        if (count > 0) {
            in.unread(next);
        }
        return count < 0;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private void send(String word) throws IOException {
        send(word.getBytes(StandardCharsets.US_ASCII));
    }

    private void send(byte[] bytes) throws IOException {
        try {
            socket.getOutputStream().write(bytes);
        } catch (SocketException e) {
            throw new IOException(GONE, e);
        }
    }

    private void expect(String word) throws IOException {
        if (!receiveText(word.length()).equals(word)) {
            throw outOfStep();
        }
    }

    private String receiveText(int length) throws IOException {
        return new String(receive(length), StandardCharsets.ISO_8859_1);
    }

    private byte[] receive(int length) throws IOException {
        byte[] bytes = new byte[length];
        long start = System.nanoTime();
        int filled = 0;
        while (filled < length) {
            int count = read(bytes, filled);
            if (count < 0) {
                throw new IOException(GONE);
            }
            if (count == 0) {
                if (System.nanoTime() - start > PATIENCE.toNanos()) {
                    throw new IOException(
                            "the other side has said nothing for " + PATIENCE.toSeconds() + " s; " + Game.SAME_OPTIONS);
                }
                whileWaiting.run();
            }
            filled += count;
        }
        return bytes;
    }

    /** Returns 0 if nothing has come, and -1 if nothing will. */
    private int read(byte[] bytes, int offset) throws IOException {
        try {
            return in.read(bytes, offset, bytes.length - offset);
        } catch (SocketTimeoutException _) {
            return 0;
        } catch (SocketException _) {
            return -1;
        }
    }

    private static IOException outOfStep() {
        return new IOException("the other side is out of step; " + Game.SAME_OPTIONS);
    }
}
