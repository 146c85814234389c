package dev.weft.control.socket;

import dev.weft.control.Answer;
import dev.weft.control.Commands;
import dev.weft.spi.Closing;
import dev.weft.spi.Log;
import dev.weft.spi.Threads;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Takes commands from a socket. The thread that calls {@link #serve} reads every request and waits for no client, and a
 * few others run them, so clients can hold only a bounded number of threads, descriptors and bytes.
 */
public final class SocketServer implements AutoCloseable {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.CORE);
    private static final int MOST_WAITING = 32;
    private static final int MOST_RUNNING = 4;
    private static final Duration TO_ASK = Duration.ofSeconds(10);
    private static final Duration TO_TAKE_ANSWER = Duration.ofSeconds(5);

    private final Commands commands;
    private final UserPrincipal user;
    private final Listening listening;
    private final Selector selector;
    private final ThreadPoolExecutor workers = new ThreadPoolExecutor(
            MOST_RUNNING,
            MOST_RUNNING,
            5,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MOST_WAITING),
            Threads.named("weft-command"));

    /** The deadlines of those whose request has not all come, the oldest first. */
    private final SequencedMap<Wire, Long> asking = new LinkedHashMap<>();

    public SocketServer(SocketFolder folder, Commands commands) throws IOException {
        this.commands = commands;
        workers.allowCoreThreadTimeOut(true);
        folder.prepare();
        user = folder.check();
        selector = Selector.open();
        try {
            listening = Listening.open(folder);
        } catch (IOException e) {
            selector.close();
            throw e;
        }
        listening.channel().register(selector, SelectionKey.OP_ACCEPT);
    }

    public boolean isReachable() {
        return listening.isReachable();
    }

    /** Waits at most this long for clients, and deals with those that are ready. An interrupt ends the wait. */
    public void serve(Duration longest) throws IOException {
        selector.select(longest.toMillis());
        List<SelectionKey> ready = List.copyOf(selector.selectedKeys());
        selector.selectedKeys().clear();
        for (SelectionKey key : ready) {
            if (key.attachment() instanceof Wire wire) {
                read(key, wire);
            } else {
                accept();
            }
        }
        while (asking.size() > MOST_WAITING
                || (!asking.isEmpty() && asking.firstEntry().getValue() - System.nanoTime() < 0)) {
            Closing.quietly(asking.pollFirstEntry().getKey().channel());
        }
    }

    /** Commands that were taken still run and answer; one of them may be why this closes. */
    @Override
    public void close() {
        listening.close();
        asking.keySet().forEach(wire -> Closing.quietly(wire.channel()));
        Closing.quietly(selector);
        workers.shutdown();
    }

    private void accept() throws IOException {
        SocketChannel channel = listening.channel().accept();
        if (channel == null) {
            return;
        }
        try {
            SocketFolder.checkPeer(channel, user);
            channel.configureBlocking(false);
            Wire wire = new Wire(channel, Wire.LONGEST_REQUEST);
            wire.write(Wire.GREETING, Duration.ZERO);
            channel.register(selector, SelectionKey.OP_READ, wire);
            asking.put(wire, System.nanoTime() + TO_ASK.toNanos());
        } catch (IOException e) {
            drop(channel, e);
        }
    }

    private void read(SelectionKey key, Wire wire) {
        try {
            String line = wire.poll();
            if (line != null) {
                asking.remove(wire);
                key.cancel();
                hand(wire, line);
            }
        } catch (IOException e) {
            asking.remove(wire);
            drop(wire.channel(), e);
        }
    }

    private void hand(Wire wire, String line) {
        try {
            workers.execute(() -> answer(wire, () -> run(line), TO_TAKE_ANSWER));
        } catch (RejectedExecutionException _) {
            answer(wire, () -> Answer.failed("the process has too many commands waiting; try again"), Duration.ZERO);
        }
    }

    private Answer run(String line) {
        try {
            Request request = Wire.decode(line, Request.class);
            return commands.run(request.words(), Path.of(request.folder()));
        } catch (IOException e) {
            return Answer.misused(Wire.reason(e));
        }
    }

    private static void answer(Wire wire, Supplier<Answer> answer, Duration patience) {
        try (SocketChannel _ = wire.channel()) {
            wire.write(Wire.encode(answer.get()), patience);
        } catch (IOException e) {
            drop(wire.channel(), e);
        }
    }

    private static void drop(SocketChannel channel, IOException cause) {
        LOG.log(Level.TRACE, "dropped a client of the control socket: {0}", cause);
        Closing.quietly(channel);
    }
}
