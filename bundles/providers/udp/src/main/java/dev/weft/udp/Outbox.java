package dev.weft.udp;

import dev.weft.api.FabricException;
import dev.weft.engine.Outbound;
import dev.weft.spi.Log;
import dev.weft.spi.Scheduler;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Predicate;

/** An endpoint's datagrams on their way into the socket: one batch, and behind it those that found the socket full. */
final class Outbox {
    private static final Logger LOG = Log.of(UdpProvider.NAME, Log.Subsystem.CORE);

    private record Waiting(UdpRoute route, Outbound message) {}

    private final UdpSocket socket;
    private final Scheduler scheduler;
    private final Batch batch = new Batch();
    private final ArrayDeque<Waiting> waiting = new ArrayDeque<>();
    private boolean blocked;

    Outbox(UdpSocket socket, Scheduler scheduler) {
        this.socket = socket;
        this.scheduler = scheduler;
    }

    /** Whether something waits for the socket to have room. */
    boolean isBlocked() {
        return blocked;
    }

    boolean trySend(UdpRoute route, Object buffer, long offset, int length) {
        if (blocked || !makeRoom(route, length)) {
            return false;
        }
        batch.memory.write(batch.end(), buffer, offset, length);
        try {
            return commit(route, length);
        } catch (IOException _) {
            return false; // it comes again as an operation, which can carry the error
        }
    }

    void send(UdpRoute route, Outbound message) {
        if (blocked || !tryEnd(route, message)) {
            waiting.add(new Waiting(route, message));
        }
    }

    /** Sends the batch, and returns whether it has all gone. It touches no buffer of the program. */
    boolean flush() {
        try {
            return push();
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "a batch of datagrams was lost: {0}", e.getMessage());
            return true;
        }
    }

    /** Returns how many operations that ended. */
    int retry() {
        int before = waiting.size();
        boolean flowing = flush();
        while (flowing && !waiting.isEmpty()) {
            Waiting first = waiting.getFirst();
            flowing = tryEnd(first.route(), first.message());
            if (flowing) {
                waiting.removeFirst();
            }
        }
        blocked = !(flowing && flush());
        return before - waiting.size();
    }

    void fail(Predicate<UdpRoute> routes, FabricException cause) {
        List<Waiting> failed =
                waiting.stream().filter(each -> routes.test(each.route())).toList();
        waiting.removeIf(each -> routes.test(each.route()));
        failed.forEach(each -> each.message().fail(cause));
    }

    private boolean tryEnd(UdpRoute route, Outbound message) {
        int length = (int) message.length();
        try {
            if (!makeRoom(route, length)) {
                return false;
            }
            message.seek(0);
            message.read(batch.memory, batch.end(), length);
            if (!commit(route, length)) {
                return false;
            }
        } catch (IOException e) {
            message.fail(route.unreachable(String.valueOf(e.getMessage())));
            return true;
        } catch (FabricException e) {
            message.fail(e);
            return true;
        }
        message.complete();
        return true;
    }

    private boolean makeRoom(UdpRoute route, int length) {
        return batch.takes(route, length) || flush();
    }

    /** Adds the datagram that was written at the batch's end. One that is alone and cannot leave is taken back. */
    private boolean commit(UdpRoute route, int length) throws IOException {
        boolean alone = batch.route() == null;
        batch.add(route, length);
        if (route.isCorked() || push() || !alone) {
            return true;
        }
        batch.remove(length);
        return false;
    }

    private boolean push() throws IOException {
        for (UdpRoute route; (route = batch.route()) != null; ) {
            int sent;
            try {
                sent = socket.send(batch, route);
            } catch (IOException e) {
                batch.remove(batch.length());
                throw e;
            }
            if (sent < 0) {
                blocked = true;
                scheduler.requestProgress();
                return false;
            }
            batch.remove(sent);
        }
        return true;
    }
}
