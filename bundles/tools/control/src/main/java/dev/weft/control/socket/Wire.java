package dev.weft.control.socket;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.Gson;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Lines over a connection, each by a deadline. A connection carries three:
 *
 * <pre>
 * server   weft-control 1
 * client   {"words":["hook","add","perf"],"folder":"/home/me"}
 * server   {"status":0,"text":"...","json":"..."}
 * </pre>
 */
public final class Wire {
    static final String GREETING = "weft-control 1";
    static final int LONGEST_REQUEST = 64 << 10;

    private final SocketChannel channel;
    private final int longestLine;
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private final ByteBuffer piece = ByteBuffer.allocate(8 << 10);

    /** The channel must not block. */
    Wire(SocketChannel channel, int longestLine) {
        this.channel = channel;
        this.longestLine = longestLine;
    }

    /** What went wrong, where the JDK's message would be only a file's name. */
    public static String reason(IOException failure) {
        return switch (failure) {
            case NoSuchFileException e -> e.getFile() + ": there is no such file or folder";
            case AccessDeniedException e -> e.getFile() + ": permission denied";
            case FileSystemException e when e.getReason() == null -> e.toString();
            default -> requireNonNullElse(failure.getMessage(), failure.toString());
        };
    }

    static String encode(Object message) {
        return Codec.GSON.toJson(message);
    }

    static <T> T decode(String line, Class<T> type) throws IOException {
        try {
            return requireNonNull(Codec.GSON.fromJson(line, type));
        } catch (RuntimeException e) {
            throw new IOException("what was sent is no " + type.getSimpleName().toLowerCase(Locale.ROOT), e);
        }
    }

    SocketChannel channel() {
        return channel;
    }

    /** The line, if it has all come. Each side waits for the other's line, so nothing follows one. */
    @Nullable
    String poll() throws IOException {
        for (int count; (count = channel.read(piece.clear())) != 0; ) {
            if (count < 0) {
                throw new EOFException("the connection ended before an answer came");
            } else if (line.size() + count > longestLine) {
                throw new IOException("what was sent is longer than " + longestLine + " bytes");
            }
            line.write(piece.array(), 0, count);
            if (piece.get(count - 1) == '\n') {
                String whole = line.toString(StandardCharsets.UTF_8).stripTrailing();
                line.reset();
                return whole;
            }
        }
        return null;
    }

    String read(Duration patience) throws IOException {
        long deadline = System.nanoTime() + patience.toNanos();
        String whole;
        while ((whole = poll()) == null) {
            await(SelectionKey.OP_READ, deadline);
        }
        return whole;
    }

    void write(String text, Duration patience) throws IOException {
        long deadline = System.nanoTime() + patience.toNanos();
        ByteBuffer bytes = ByteBuffer.wrap((text + "\n").getBytes(StandardCharsets.UTF_8));
        for (channel.write(bytes); bytes.hasRemaining(); channel.write(bytes)) {
            await(SelectionKey.OP_WRITE, deadline);
        }
    }

    private void await(int operation, long deadline) throws IOException {
        long left = TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime());
        if (left <= 0 || Thread.currentThread().isInterrupted()) {
            throw new SocketTimeoutException("it took too long");
        }
        try (Selector selector = Selector.open()) {
            channel.register(selector, operation);
            selector.select(left);
        }
    }

    /** A process that nobody calls never loads it. */
    private static final class Codec {
        static final Gson GSON = new Gson();
    }
}
