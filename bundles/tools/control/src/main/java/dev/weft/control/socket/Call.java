package dev.weft.control.socket;

import static java.util.Objects.requireNonNull;

import dev.weft.control.Answer;
import dev.weft.control.WeftProcess;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;

/** The client's side of one connection. */
public record Call(WeftProcess process, Duration toGreet, Duration toAnswer) {
    private static final int LONGEST_ANSWER = 256 << 20;

    public Answer make(Request request) throws IOException {
        String line = Wire.encode(request);
        if (line.getBytes(StandardCharsets.UTF_8).length >= Wire.LONGEST_REQUEST) {
            throw new IOException("the command is longer than " + Wire.LONGEST_REQUEST + " bytes");
        }
        UserPrincipal user = new SocketFolder(requireNonNull(process.socket().getParent())).check();
        try (SocketChannel channel = connect()) {
            SocketFolder.checkPeer(channel, user);
            Wire wire = new Wire(channel, LONGEST_ANSWER);
            awaitGreeting(wire);
            try {
                wire.write(line, toAnswer);
                return Wire.decode(wire.read(toAnswer), Answer.class);
            } catch (SocketTimeoutException e) {
                throw new IOException(
                        "no answer within " + seconds(toAnswer) + "; the command may still take effect", e);
            }
        }
    }

    private SocketChannel connect() throws IOException {
        try {
            return SocketFolder.connect(process.socket());
        } catch (IOException e) {
            boolean gone = e instanceof ConnectException || Files.notExists(process.socket());
            throw new IOException(
                    gone
                            ? "it has ended, or no longer listens"
                            : "it takes no calls, and may be stopped: " + e.getMessage(),
                    e);
        }
    }

    private void awaitGreeting(Wire wire) throws IOException {
        try {
            if (!wire.read(toGreet).equals(Wire.GREETING)) {
                throw new IOException("it speaks another version of the control protocol");
            }
        } catch (SocketTimeoutException e) {
            throw new IOException("silent for " + seconds(toGreet) + ", and may be stopped; nothing was sent", e);
        }
    }

    private static String seconds(Duration time) {
        return BigDecimal.valueOf(time.toMillis(), 3).stripTrailingZeros().toPlainString() + " s";
    }
}
