package dev.weft.link;

import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Inbound;
import dev.weft.engine.Outbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Ranges;
import dev.weft.engine.Sink;
import dev.weft.engine.Slab;
import dev.weft.engine.Target;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Serves a peer's requests, each to its end before the next. Only the bytes of a long message or read move later. */
final class Responder implements Inflow.Taker {
    private static final int LONGEST_DENIAL = 256;

    private enum Pull {
        NONE,
        UNDER_WAY,
        ENDED
    }

    private final Request request = new Request();
    private final Ranges ranges = new Ranges();
    private final Fetches.Ending pulled = this::pulled;
    private final Link link;
    private final Sink sink;
    private final Peer peer;
    private final Outflow answers;
    private final Shipments shipments;
    private final Fetches fetches;

    /** How far the long write has come that is offered again and again until it has ended. */
    private Pull pull = Pull.NONE;

    private @Nullable FabricException denial;

    /** The peer has gone in the middle of a write, which nothing may overtake. */
    private boolean cut;

    Responder(Link link, Sink sink, Outflow answers, Shipments shipments, Fetches fetches) {
        this.link = link;
        this.sink = sink;
        this.answers = answers;
        this.shipments = shipments;
        this.fetches = fetches;
        peer = link.peer;
    }

    @Override
    public boolean take(int kind, int flags, long tag, Slab bytes, int at, int length) {
        if (cut) {
            return true;
        } else if (kind == Wire.MESSAGE) {
            return sink.deliver(peer, flags, tag, 0, bytes, at, length);
        }
        request.read(bytes, at, length);
        int resultLength = request.wantsResult() && !request.isLong() ? (int) request.length : 0;
        int resultAt = request.wantsAnswer() ? answers.reserve(Math.max(LONGEST_DENIAL, resultLength)) : 0;
        int body = at + Request.LENGTH;
        if (resultAt == FrameRing.FULL) {
            return false;
        } else if (request.kind() == Outbound.Kind.MESSAGE) {
            return receive(flags | request.flags(), tag, bytes, body);
        } else if (!request.wantsAnswer() || (request.kind() == Outbound.Kind.READ && !request.wantsResult())) {
            throw Wire.violation("it wants no answer to an access");
        }
        ranges.clear().add(request.address, request.length, tag);
        try {
            return switch (request.kind()) {
                case READ -> read(resultAt);
                case ATOMIC -> apply(bytes, body, resultAt, resultLength);
                default -> request.isLong() ? pull() : write(bytes, body);
            };
        } catch (FabricException e) {
            byte[] reason = String.valueOf(e.getMessage()).getBytes(StandardCharsets.UTF_8);
            int kept = Math.min(reason.length, LONGEST_DENIAL);
            answers.slab().write(resultAt, reason, 0, kept);
            return answer(Wire.DENIED, 0, kept);
        }
    }

    private boolean receive(int flags, long tag, Slab bytes, int body) {
        if (request.isLong()) {
            Fetches.Fetch claim = fetches.claim(request.id());
            boolean taken = sink.announce(peer, flags, tag, request.data, request.length, claim);
            if (!taken) {
                claim.discard();
            }
            return taken;
        }
        return sink.deliver(peer, flags, tag, request.data, bytes, body, (int) request.length)
                && (!request.wantsAnswer() || answer(Wire.DONE, 0, 0));
    }

    private boolean write(Slab bytes, int body) {
        if (!sink.target().hasRoomFor(request.flags())) {
            return false;
        }
        Target.Write write = sink.target().write(peer, ranges, request.flags(), request.data);
        write.write(bytes.segment(), body, request.length);
        denial = write.failure();
        write.complete();
        return answerWrite();
    }

    private boolean pull() {
        if (pull == Pull.NONE && sink.target().hasRoomFor(request.flags())) {
            Target.Write write = sink.target().write(peer, ranges, request.flags(), request.data);
            pull = Pull.UNDER_WAY;
            fetches.claim(request.id()).fetch(write, pulled);
        }
        if (pull != Pull.ENDED) {
            return false;
        }
        pull = Pull.NONE;
        return answerWrite();
    }

    private void pulled(Inbound write, @Nullable FabricException failure) {
        pull = Pull.ENDED;
        denial = ((Target.Write) write).failure();
        if (failure == null) {
            write.complete();
        } else {
            write.fail(failure);
            cut = link.hasEnded();
        }
        link.attendSoon();
    }

    private boolean answerWrite() {
        if (denial != null) {
            throw denial;
        }
        return answer(Wire.DONE, 0, 0);
    }

    private boolean read(int resultAt) {
        if (link.hasEnded() || !shipments.hasRoom()) {
            return link.hasEnded();
        }
        Outbound source = sink.target().read(peer, ranges);
        if (request.isLong()) {
            return answer(Wire.OFFERED, shipments.offer(source, true).id, 0);
        }
        try {
            source.read(answers.slab(), resultAt, (int) request.length);
        } catch (FabricException unusable) {
            source.fail(unusable);
            throw unusable;
        }
        source.complete();
        return answer(Wire.DONE, 0, (int) request.length);
    }

    private boolean apply(Slab bytes, int body, int resultAt, int resultLength) {
        if (!sink.target().hasRoomFor(request.flags())) {
            return false;
        }
        MemorySegment results = request.wantsResult() ? answers.slab().segment() : null;
        sink.target()
                .atomic(
                        peer,
                        ranges,
                        request.operation(),
                        request.type(),
                        bytes.segment(),
                        body,
                        results,
                        resultAt,
                        request.flags(),
                        request.data);
        return answer(Wire.DONE, 0, resultLength);
    }

    private boolean answer(int kind, long tag, int length) {
        answers.commit(kind, Flags.TAGGED, tag, length);
        link.attendSoon();
        return true;
    }
}
