package dev.weft.cli.pingpong;

import dev.weft.api.AddressVector;
import dev.weft.api.Domain;
import dev.weft.api.Endpoint;
import dev.weft.api.Flags;
import dev.weft.api.Limit;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** One side's messages. Each side answers the other's, so there is at most one send and one receive outstanding. */
final class Rally {
    private static final long TAG = 1234;
    private static final byte[] FIN = "fin\0".getBytes(StandardCharsets.US_ASCII);

    private final Game game;
    private final Control control;
    private final Endpoint endpoint;
    private final long peer;
    private final int kind;
    private final long injectSize;
    private final List<Integer> sizes;
    private final Payloads payloads;
    private final MemorySegment inbox;
    private final Outcomes outcomes;
    private int sent;
    private int received;

    Rally(Game game, Session session, Control control) {
        this.game = game;
        this.control = control;
        endpoint = session.endpoint();
        peer = session.peer();
        kind = game.tagged() ? Flags.TAGGED : Flags.NONE;
        Domain domain = session.domain();
        injectSize = domain.offer().limits().injectSize();
        sizes = game.sizes().upTo(domain.offer().limits().get(Limit.MESSAGE_SIZE));
        payloads = new Payloads(domain.allocate(Payloads.room(sizes.getLast())).segment());
        inbox = domain.allocate(Math.max(sizes.getLast(), FIN.length)).segment();
        outcomes = new Outcomes(session.queue(), control, sizes.getLast());
        control.whileWaiting(outcomes::poll);
    }

    void play(Table table) throws IOException, InterruptedException {
        postReceive();
        for (int size : sizes) {
            control.startTogether(game.client());
            long start = System.nanoTime();
            for (int left = game.iterations(); left > 0; left--) {
                exchange(size);
            }
            long nanos = System.nanoTime() - start;
            table.add(size, game.iterations(), control.shareCount(game.client(), game.iterations()), nanos);
        }
        sayGoodbye();
    }

    private void exchange(int size) throws IOException, InterruptedException {
        if (game.client()) {
            send(size);
            receive(size);
        } else {
            receive(size);
            send(size);
        }
    }

    private void send(int size) throws IOException, InterruptedException {
        boolean inject = size < injectSize;
        post(payloads.text(), Payloads.offset(sent++), size, inject ? Flags.INJECT : Flags.NONE);
        if (!inject) {
            outcomes.awaitSend();
        }
    }

    private void receive(int size) throws IOException, InterruptedException {
        outcomes.awaitReceive(size);
        if (game.check()) {
            payloads.check(inbox, size, received++);
        }
        postReceive();
    }

    /** Neither side leaves before the other has all its messages. */
    private void sayGoodbye() throws IOException, InterruptedException {
        post(MemorySegment.ofArray(FIN), 0, FIN.length, Flags.TRANSMIT_COMPLETE);
        outcomes.awaitSend();
        outcomes.awaitReceive(FIN.length);
        control.linger();
    }

    private void post(MemorySegment memory, int offset, int size, int flags) throws IOException, InterruptedException {
        while (!endpoint.send(memory, offset, size, peer, TAG, 0, kind | flags, 0)) {
            outcomes.pause();
        }
    }

    private void postReceive() throws IOException, InterruptedException {
        while (!endpoint.receive(inbox, 0, inbox.byteSize(), AddressVector.ANY, TAG, 0, kind, 0)) {
            outcomes.pause();
        }
    }
}
