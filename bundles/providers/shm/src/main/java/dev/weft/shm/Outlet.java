package dev.weft.shm;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Outbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Route;
import dev.weft.engine.Slab;
import dev.weft.engine.Window;
import dev.weft.engine.files.Claim;
import dev.weft.engine.files.SharedDirectory;
import dev.weft.spi.Closing;
import dev.weft.spi.Scheduler;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The sender's end of a connection. */
final class Outlet implements Route {
    /** What an outlet tells its transport. */
    interface Listener {
        void busy(Outlet outlet);

        void ended(Outlet outlet, FabricException cause);
    }

    /** Frames per call, so that a huge write does not hold the domain. */
    private static final int BATCH = 256;

    private final Peer peer;
    private final Listener listener;
    private final Scheduler scheduler;
    private final Path path;
    private final PairFile file;
    private final Slab memory;
    private final Doorbell doorbell;
    private final RingWriter messages;
    private final LineCopy lineCopy;
    private final BulkSender bulk;
    private final Leases leases;
    private final Requester requester;
    private final ReplyPath replyPath;
    private final ArrayDeque<Outbound> backlog = new ArrayDeque<>();

    /** There is a backlog, a large message under way, or a request without its answer. */
    private boolean busy;

    private Outlet(Station station, Peer peer, Listener listener, SocketChannel socket, Path path, PairFile file)
            throws IOException {
        this.peer = peer;
        this.listener = listener;
        this.path = path;
        this.file = file;
        memory = file.memory();
        scheduler = station.scheduler();
        doorbell =
                new Doorbell(socket, scheduler, this::answer, memory, PairFile.SENDER_ASLEEP, PairFile.RECEIVER_ASLEEP);
        messages = new RingWriter(memory, PairFile.MESSAGES, doorbell);
        lineCopy = new LineCopy(memory, station.blocks());
        leases = new Leases(station.directory(), memory);
        requester = new Requester(peer, memory, messages, doorbell, lineCopy, leases);
        bulk = new BulkSender(station, memory, doorbell, lineCopy, requester);
        replyPath = station.replyPath(peer);
        replyPath.use(messages);
    }

    /** Connects without the peer's help, so that messages can leave at once, and outlive this process. */
    static Outlet connect(Station station, Peer peer, Listener listener) {
        long owner = ShmProvider.ownerOf(peer.address());
        Hello hello = new Hello(station.source(), Claim.randomNumber());
        Path path = station.directory().file(owner, hello.serial());
        SocketChannel socket = null;
        PairFile file = null;
        try {
            socket = station.directory().connect(owner);
            file = PairFile.create(path, Versions.OWN.agreeWith(Versions.of(station.directory(), owner)));
            socket.write(hello.encode());
            return new Outlet(station, peer, listener, socket, path, file);
        } catch (IOException | FabricException e) {
            Closing.quietly(socket);
            if (file != null) {
                file.close();
                SharedDirectory.delete(path);
            }
            ErrorCode code = e instanceof FabricException failure ? failure.code() : ErrorCode.PEER_UNREACHABLE;
            throw new FabricException(code, "cannot reach " + peer + ": " + e.getMessage(), e);
        }
    }

    Peer peer() {
        return peer;
    }

    Doorbell doorbell() {
        return doorbell;
    }

    @Override
    public boolean trySendShort(Object buffer, long offset, long length, int flags, long tag, long data) {
        return length <= Frame.SHORT_PAYLOAD
                && !hasBacklog()
                && messages.offerShort(flags, tag, data, buffer, offset, (int) length);
    }

    @Override
    public boolean trySend(Object buffer, long offset, long length, int flags, long tag, long data) {
        if (length > Frame.LONGEST_PAYLOAD || hasBacklog()) {
            return false;
        }
        int payload;
        try {
            payload = messages.claim((int) length);
        } catch (FabricException _) {
            return false; // progress meets the same violation, and ends the connection
        }
        if (payload == RingWriter.FULL) {
            return false;
        }
        lineCopy.write(payload, buffer, offset, (int) length);
        messages.publish(Frame.MESSAGE, flags, tag, data, (int) length);
        return true;
    }

    @Override
    public void send(Outbound message) {
        backlog.add(message);
        if (!busy) {
            busy = true;
            listener.busy(this);
        }
        scheduler.requestProgress();
        try {
            writeBacklog();
        } catch (FabricException _) {
            // Progress meets the same violation, and ends the connection.
        }
    }

    @Override
    public void cork() {
        messages.cork();
    }

    @Override
    public void uncork() {
        messages.uncork();
    }

    @Override
    public @Nullable Window enter(long key) {
        return leases.enter(key);
    }

    int progress() {
        try {
            int work = bulk.progress();
            work += writeBacklog();
            work += requester.progress();
            busy = !backlog.isEmpty() || bulk.isBusy() || requester.isBusy();
            return work;
        } catch (FabricException violation) {
            listener.ended(this, Station.broken(peer, violation));
            return 1;
        }
    }

    boolean isBusy() {
        return busy;
    }

    void tick() {
        bulk.tick();
        leases.tick();
    }

    /** Fails what is left. The file stays for a receiver that has yet to open it, unless that one is gone. */
    void close(FabricException cause, boolean receiverGone) {
        replyPath.use(null);
        messages.uncork();
        leases.close();
        requester.close(cause);
        bulk.close(cause);
        backlog.forEach(message -> message.fail(cause));
        backlog.clear();
        busy = false;
        doorbell.close();
        lineCopy.close();
        file.close();
        if (receiverGone) {
            SharedDirectory.delete(path);
        }
    }

    private boolean hasBacklog() {
        return busy && !backlog.isEmpty();
    }

    private void answer() {
        if (!doorbell.answer()) {
            listener.ended(this, Station.gone(peer));
        }
    }

    private int writeBacklog() {
        int written = 0;
        while (written < BATCH
                && !backlog.isEmpty()
                && (backlog.getFirst().kind() == Outbound.Kind.MESSAGE
                        ? writeMessage()
                        : requester.writeNext(backlog))) {
            written++;
        }
        return written;
    }

    /** Returns whether there was room. */
    private boolean writeMessage() {
        Outbound message = backlog.getFirst();
        boolean small = message.length() <= Frame.LONGEST_PAYLOAD;
        int payload = messages.claim(small ? (int) message.length() : Frame.ANNOUNCE_LENGTH);
        if (payload == RingWriter.FULL) {
            return false;
        }
        backlog.removeFirst();
        if (small) {
            writeWhole(message, payload);
        } else {
            announce(message, payload);
        }
        return true;
    }

    private void writeWhole(Outbound message, int payload) {
        try {
            message.read(lineCopy, payload, (int) message.length());
        } catch (FabricException badBuffer) {
            message.fail(badBuffer);
            return;
        }
        messages.publish(Frame.MESSAGE, message.flags(), message.tag(), message.data(), (int) message.length());
        requester.sent(message);
    }

    private void announce(Outbound message, int payload) {
        memory.set(payload, bulk.enroll(message));
        memory.set(payload + Long.BYTES, message.length());
        messages.publish(Frame.ANNOUNCE, message.flags(), message.tag(), message.data(), Frame.ANNOUNCE_LENGTH);
    }
}
