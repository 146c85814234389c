package dev.weft.job.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Lines of {@code key=value} words to and from the launcher. A thread reads all the time, to notice the launcher's end. */
final class PmiLine {
    /** Slurm takes each request from one read of 1,024 bytes. */
    static final int LONGEST = 1000;

    private static final int LONGEST_REPLY = 1 << 16;

    private final ByteChannel channel;
    private final ByteBuffer outgoing = ByteBuffer.allocateDirect(LONGEST);
    private final BlockingQueue<Map<String, String>> replies = new LinkedBlockingQueue<>();
    private volatile Runnable whenLost = () -> {};

    PmiLine(ByteChannel channel) {
        this.channel = channel;
        Thread.ofPlatform().name("weft-pmi").daemon().start(this::listen);
    }

    void whenLost(Runnable action) {
        whenLost = action;
    }

    synchronized void send(String request) {
        boolean interrupted = Thread.interrupted(); // or the channel would close
        try {
            outgoing.clear().put(("cmd=" + request + "\n").getBytes(UTF_8)).flip();
            while (outgoing.hasRemaining()) {
                channel.write(outgoing);
            }
        } catch (IOException e) {
            throw new FabricException(ErrorCode.IO, "cannot write to the launcher: " + e.getMessage(), e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    Map<String, String> ask(String request, String expected) {
        send(request);
        return next(expected);
    }

    Map<String, String> next(String expected) {
        boolean interrupted = false;
        Map<String, String> reply = null;
        while (reply == null) {
            try {
                reply = replies.take();
            } catch (InterruptedException _) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (!expected.equals(reply.get("cmd"))) {
            throw new FabricException(
                    ErrorCode.PROTOCOL,
                    "waited for the launcher's " + expected + ", but got " + reply.getOrDefault("cmd", "no command"));
        }
        return reply;
    }

    private void listen() {
        String end = "the end of its connection";
        ByteBuffer incoming = ByteBuffer.allocateDirect(LONGEST);
        StringBuilder line = new StringBuilder();
        try (channel) {
            while (line.length() < LONGEST_REPLY && channel.read(incoming.clear()) >= 0) {
                line.append(UTF_8.decode(incoming.flip()));
                for (int at; (at = line.indexOf("\n")) >= 0; line.delete(0, at + 1)) {
                    Map<String, String> reply = parse(line.substring(0, at));
                    replies.add(reply);
                    if ("finalize_ack".equals(reply.get("cmd"))) {
                        return;
                    }
                }
            }
        } catch (IOException e) {
            end = e.toString();
        }
        whenLost.run();
        replies.add(Map.of("cmd", end));
    }

    private static Map<String, String> parse(String line) {
        Map<String, String> words = new HashMap<>();
        for (String word : line.split(" ", -1)) {
            int equals = word.indexOf('=');
            if (equals > 0) {
                words.putIfAbsent(word.substring(0, equals), word.substring(equals + 1));
            }
        }
        return words;
    }
}
