package dev.weft.shm;

import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Peer;
import dev.weft.engine.Sink;
import dev.weft.engine.Slab;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The receiver's end of a connection. */
final class Inlet {
    /** Frames per poll, so that a fast sender cannot keep the others, or the program, waiting. */
    private static final int BATCH = 256;

    private final Station station;
    private final Sink sink;
    private final Peer peer;
    private final PairFile file;
    private final Slab memory;
    private final Doorbell doorbell;
    private final RingReader messages;
    private final BulkReceiver bulk;
    private final Responder responder;
    private final ReplyPath replyPath;
    private final Consumer<Inlet> onNews;

    /** The sink has refused the next message. */
    private boolean stalled;

    private boolean heard;
    private boolean hungUp;
    private @Nullable FabricException violation;

    /** @param onNews told when there is work that no poll has found: a ring, a match, an end or a violation */
    Inlet(Station station, SocketChannel socket, Hello hello, Consumer<Inlet> onNews) throws IOException {
        this.station = station;
        this.onNews = onNews;
        sink = station.sink();
        peer = sink.peer(ShmProvider.addressOf(hello.sender()));
        file = PairFile.adopt(station.directory().file(station.claim().owner(), hello.serial()));
        memory = file.memory();
        replyPath = station.replyPath(peer);
        doorbell = new Doorbell(
                socket, station.scheduler(), this::answer, memory, PairFile.RECEIVER_ASLEEP, PairFile.SENDER_ASLEEP);
        messages = new RingReader(memory, PairFile.MESSAGES, doorbell);
        bulk = new BulkReceiver(station, memory, doorbell, () -> onNews.accept(this));
        responder = new Responder(station, peer, memory, messages, doorbell, bulk);
    }

    int progress() {
        try {
            long header = stalled ? RingReader.EMPTY : messages.glance();
            int work = header == RingReader.EMPTY ? 0 : readMessages(header);
            return bulk.isBusy() ? work + bulk.progress() : work;
        } catch (FabricException e) {
            violation = e;
            stalled = true;
            onNews.accept(this);
            return 0;
        }
    }

    /** Delivers all that is there now and that the sink will take. */
    void drain() {
        for (long rounds = PairFile.SIZE / Frame.LINE; rounds > 0 && violation == null && progress() > 0; ) {
            rounds--;
        }
    }

    void resume() {
        stalled = violation != null;
    }

    void distrust() {
        responder.revokeLeases();
    }

    Peer peer() {
        return peer;
    }

    Doorbell doorbell() {
        return doorbell;
    }

    /** Whether nothing has arrived since the last call, and nothing is under way. */
    boolean takeQuiet() {
        boolean quiet = !heard && !stalled && !bulk.isBusy() && messages.glance() == RingReader.EMPTY;
        heard = false;
        return quiet;
    }

    void tick() {
        bulk.tick();
    }

    boolean isEnding() {
        return hungUp || violation != null;
    }

    /**
     * Delivers what an ended sender left, and tells the sink.
     *
     * @return whether this inlet is closed; it is not while it holds messages that the sink has no room for
     */
    boolean end() {
        drain();
        FabricException cause = violation == null ? Station.gone(peer) : Station.broken(peer, violation);
        boolean finished = violation != null || !stalled;
        if (finished) {
            close(cause);
        } else {
            bulk.close(cause);
        }
        // The sender may have been one context of a peer that lives on. If that dies later, the outlet to it tells.
        if (station.directory().sweep(ShmProvider.ownerOf(peer.address())) || violation != null) {
            sink.lost(peer, cause);
        }
        return finished;
    }

    void close(FabricException cause) {
        responder.close(cause);
        bulk.close(cause);
        doorbell.close();
        file.close();
    }

    private void answer() {
        if (!doorbell.answer()) {
            hungUp = true;
            responder.senderHasGone();
            doorbell.close();
        }
        onNews.accept(this);
    }

    private int readMessages(long header) {
        heard = true;
        int count = messages.deliverShortMessages(header, sink, peer);
        if (count == 0) {
            while (count < BATCH && readMessage()) {
                count++;
            }
            count += responder.takeWork();
        }
        replyPath.prefetch(); // any earlier, and the peer's polling takes the line back before an answer is written
        return count;
    }

    private boolean readMessage() {
        long header = messages.peek();
        if (header == RingReader.EMPTY) {
            return false;
        }
        boolean taken;
        switch (Frame.kind(header)) {
            case Frame.MESSAGE -> taken = messages.deliver(header, sink, peer);
            case Frame.PADDING -> taken = true;
            case Frame.REQUEST, Frame.CONTINUATION -> {
                Responder.Outcome outcome = responder.serve(header);
                if (outcome == Responder.Outcome.WAITING) {
                    return false;
                }
                taken = outcome == Responder.Outcome.TAKEN;
            }
            default -> taken = announce(header);
        }
        if (taken) {
            messages.consume(header);
        } else {
            stalled = true;
            onNews.accept(this); // only an inlet that is polled is resumed
        }
        return taken;
    }

    private boolean announce(long header) {
        int flags = Frame.flags(header);
        long tag = (flags & Flags.TAGGED) != 0 ? messages.first() : 0;
        long data = (flags & Flags.DATA) != 0 ? messages.second() : 0;
        long length = memory.get(messages.payload(header) + Long.BYTES);
        if (Frame.kind(header) != Frame.ANNOUNCE || Frame.length(header) != Frame.ANNOUNCE_LENGTH || length < 0) {
            throw Frame.unexpected(header);
        }
        return bulk.announce(peer, flags, tag, data, length, memory.get(messages.payload(header)));
    }
}
