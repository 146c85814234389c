package dev.weft.link;

import static java.util.Objects.requireNonNull;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Inbound;
import dev.weft.engine.Outbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Slab;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Turns this side's operations into requests, and ends them with their answers. */
final class Requester {
    /** A long read fails at its source only if the region goes. */
    private static final Fetches.Ending READ = (result, failure) -> {
        if (failure == null) {
            result.complete();
        } else {
            result.fail(
                    failure.code() == ErrorCode.BAD_BUFFER
                            ? new FabricException(ErrorCode.ACCESS, "the region was closed during the read")
                            : failure);
        }
    };

    private final ArrayDeque<Outbound> waiting = new ArrayDeque<>(0);
    private final ArrayDeque<Outbound> unanswered = new ArrayDeque<>(0);

    /** For each long write among those. */
    private final ArrayDeque<Shipments.Shipment> unansweredShipments = new ArrayDeque<>(0);

    private final Peer peer;
    private final Outflow requests;
    private final Shipments shipments;
    private final Fetches fetches;

    Requester(Peer peer, Outflow requests, Shipments shipments, Fetches fetches) {
        this.peer = peer;
        this.requests = requests;
        this.shipments = shipments;
        this.fetches = fetches;
    }

    void send(Outbound operation) {
        waiting.add(operation);
        pump();
    }

    void pump() {
        while (!waiting.isEmpty() && requests.isClear()) {
            Outbound operation = waiting.getFirst();
            int head = Request.isPlain(operation) ? 0 : Request.LENGTH;
            int body = Request.isLong(operation) ? 0 : (int) operation.length();
            int at = requests.reserve(head + body);
            if (at == FrameRing.FULL) {
                break;
            }
            write(waiting.removeFirst(), at, head, body);
        }
        requests.setBarred(!waiting.isEmpty());
    }

    /** Takes a frame that answers the oldest request. */
    void answer(int kind, long tag, Slab bytes, int at, int length) {
        Outbound operation = unanswered.peekFirst();
        Inbound result = operation == null ? null : operation.result();
        long expected = result == null ? 0 : result.length();
        if (operation == null
                || (kind == Wire.DONE && length != expected)
                || (kind == Wire.OFFERED && expected <= Wire.LONGEST_EAGER)) {
            throw Wire.violation("its answer suits no request");
        }
        unanswered.removeFirst();
        if (kind == Wire.OFFERED) {
            fetches.claim(tag).fetch(requireNonNull(result), READ);
        } else if (kind == Wire.DENIED) {

            end(
                    operation,
                    new FabricException(
                            ErrorCode.ACCESS, peer + " denied the access: " + Wire.text(bytes, at, length)));
        } else if (result != null) {
            result.completeFrom(bytes, at);
        } else {
            end(operation, null);
        }
    }

    void close(FabricException cause) {
        while (!unanswered.isEmpty()) {
            end(unanswered.removeFirst(), cause);
        }
        while (!waiting.isEmpty()) {
            waiting.removeFirst().fail(cause);
        }
    }

    private void write(Outbound operation, int at, int head, int body) {
        try {
            operation.read(requests.slab(), at + head, body);
        } catch (FabricException badBuffer) {
            operation.fail(badBuffer);
            return;
        }
        Shipments.Shipment shipment = Request.isLong(operation) ? shipments.offer(operation, false) : null;
        boolean answered = Request.wantsAnswer(operation);
        if (answered) {
            unanswered.add(operation);
        }
        if (answered && shipment != null) {
            shipment.awaitAnswer();
            unansweredShipments.add(shipment);
        }
        if (head > 0) {
            Request.write(requests.slab(), at, operation, shipment == null ? 0 : shipment.id);
        }
        boolean message = operation.kind() == Outbound.Kind.MESSAGE;
        requests.commit(
                head > 0 ? Wire.REQUEST : Wire.MESSAGE,
                message ? operation.flags() & Flags.TAGGED : Flags.TAGGED,
                message ? operation.tag() : operation.key(),
                head + body);
        requests.sendNext(answered || shipment != null ? null : operation);
    }

    private void end(Outbound operation, @Nullable FabricException failure) {
        if (Request.isLong(operation)) {
            unansweredShipments.removeFirst().answered(failure);
        } else if (failure != null) {
            operation.fail(failure);
        } else {
            operation.complete();
        }
    }
}
