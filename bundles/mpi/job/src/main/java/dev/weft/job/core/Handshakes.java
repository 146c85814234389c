package dev.weft.job.core;

import static java.util.Objects.requireNonNull;

import dev.weft.api.FabricException;
import dev.weft.api.RegionOptions;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What both protocols need beyond one message: word of a synchronous send's match, and the fetching of a long message. */
final class Handshakes {
    static final OpQueue.Test SAME_ENVELOPE = (op, process, bits, _) -> op.process == process && op.bits == bits;

    private final Lane lane;
    private final Lookout lookout;
    private final Consumer<Op> fetched = this::fetched;

    Handshakes(Lane lane, int ranks) {
        this.lane = lane;
        lookout = new Lookout(lane, ranks);
        lane.control.inbox.on(Header.Kind.MATCHED, (header, process, _, _, _) -> matched(process, header.bits));
        lane.control.inbox.on(Header.Kind.TAKEN, (header, process, _, _, _) -> taken(process, header));
    }

    /** Messages with one envelope match in order, so the word needs no ticket. */
    void awaitMatch(Op send) {
        send.pending++;
        lane.peers.state(send.process).awaitingMatch.add(send);
        lookout.watch(send.process);
    }

    /** Fails the sends that wait for word from a process. */
    void abandon(int process, FabricException cause) {
        for (Op send; (send = lane.peers.state(process).awaitingMatch.poll()) != null; ) {
            advance(send, cause);
        }
        for (Op send : lane.ops.offeredTo(process)) {
            lane.backlog.withdraw(Backlog.Line.SENDS, process, send);
            send.finish(cause);
        }
    }

    /** One of the things that a send waits for has happened. */
    void advance(Op send, @Nullable FabricException error) {
        if (error != null && lane.peers.state(send.process).awaitingMatch.remove(send)) {
            send.pending--;
        }
        send.note(error);
        if (--send.pending == 0) {
            send.finish();
        }
    }

    void reportMatch(int process, long bits, long data) {
        if ((data & (Envelopes.SYNCHRONOUS | Envelopes.LONG)) == Envelopes.SYNCHRONOUS && process >= 0) {
            lane.control.send(lane.control.header.of(Header.Kind.MATCHED, bits, 0, 0), process);
        }
    }

    /** Opens a long send's bytes to its receiver, and returns what to tell it. */
    Header offer(Op send) {
        if (send.exposure == null) {
            send.exposure = lane.exposures.open(send.buffer.asSlice(send.offset, send.size), RegionOptions.READ_ONLY);
            lookout.watch(send.process);
        }
        return lane.control
                .header
                .of(Header.Kind.LONG, send.bits, send.data | Envelopes.LONG, send.id)
                .at(send.exposure.address(), send.exposure.key(), send.size);
    }

    /** Reads the message that the receive's header describes. */
    void fetch(Op receive) {
        Header offer = requireNonNull(receive.header);
        receive.length = Math.min(receive.size, offer.length);
        receive.transfer()
                .begin(Header.Kind.GET, lane.endpoint, offer.address, offer.key, null, receive.length, fetched);
        lane.transfers.start(receive);
    }

    private void fetched(Op receive) {
        Header offer = requireNonNull(receive.header);
        lane.control.send(
                lane.control.header.of(Header.Kind.TAKEN, 0, 0, offer.ticket).at(0, offer.key, 0), receive.process);
        receive.note(Failures.ifTruncated(offer.length, receive.size));
    }

    private void matched(int process, long bits) {
        Op send = lane.peers.state(process).awaitingMatch.take(SAME_ENVELOPE, process, bits, 0);
        if (send != null) {
            advance(send, null);
        }
    }

    private void taken(int process, Header header) {
        Op send = lane.ops.named(header.ticket, process);
        if (send != null && send.exposure != null && send.exposure.key() == header.key) {
            send.finish();
        }
    }
}
