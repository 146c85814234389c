package dev.weft.ucx;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weft.spi.Threads;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;

/**
 * The name server's protocol: one line each way, over TCP.
 *
 * <pre>
 * weft-ucx-1 put SERVICE ADDRESS   ok SERVICE, or taken. The entry lasts as long as the connection; 0 asks for any
 * weft-ucx-1 get SERVICE           ok ADDRESS, or unknown
 * </pre>
 */
final class NameWire {
    static final String PUT = "weft-ucx-1 put ";
    static final String GET = "weft-ucx-1 get ";
    static final String OK = "ok ";
    static final String TAKEN = "taken";
    static final String UNKNOWN = "unknown";
    static final int PATIENCE_MILLIS = 5000;

    private static final int LONGEST_LINE = UcxAddresses.LONGEST + 64;

    private NameWire() {}

    static String ask(Socket socket, InetSocketAddress server, String request) throws IOException {
        socket.connect(server, PATIENCE_MILLIS);
        write(socket, request);
        return read(socket);
    }

    static void write(Socket socket, String line) throws IOException {
        socket.getOutputStream().write((line + "\n").getBytes(US_ASCII));
    }

    static String read(Socket socket) throws IOException {
        socket.setSoTimeout(PATIENCE_MILLIS);
        byte[] line = new byte[LONGEST_LINE];
        for (int length = 0, count; length < line.length; ) {
            if ((count = socket.getInputStream().read(line, length, line.length - length)) < 0) {
                throw new EOFException("it hung up");
            }
            length += count;
            if (line[length - 1] == '\n') {
                return new String(line, 0, length - 1, US_ASCII);
            }
        }
        throw foreign();
    }

    /** Waits until the other side hangs up. */
    static void awaitEnd(Socket socket) throws IOException {
        socket.setSoTimeout(0);
        var _ = socket.getInputStream().read();
    }

    static ProtocolException foreign() {
        return new ProtocolException("what answers there is no name server of Weft");
    }

    /** As {@link Threads#named}, but virtual, since there is one for each connection. */
    static Thread start(Runnable work) {
        Thread thread = Thread.ofVirtual()
                .name("weft-ucx-names")
                .inheritInheritableThreadLocals(false)
                .unstarted(work);
        thread.setContextClassLoader(null);
        thread.start();
        return thread;
    }
}
