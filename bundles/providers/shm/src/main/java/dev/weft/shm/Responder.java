package dev.weft.shm;

import dev.weft.api.AtomicOperation;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Outbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Ranges;
import dev.weft.engine.Slab;
import dev.weft.engine.Target;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The receiver's side of requests. Each is finished before the next frame is looked at, which keeps every order. */
final class Responder {
    /** What became of a frame. */
    enum Outcome {
        TAKEN,
        /** It needs the sender to read answers, or to finish a large message; polls try again. */
        WAITING,
        /** The transport is resumed when it can be taken. */
        REFUSED
    }

    private static final int LONGEST_RESULT = PairFile.ANSWERS.capacity() / 4;
    private static final int MOST_RESULTS_PER_POLL = 64;
    private static final int LONGEST_REASON = 200;

    private final Peer peer;
    private final Target target;
    private final Slab file;
    private final RingReader frames;
    private final RingWriter answers;
    private final BulkReceiver bulk;
    private final Lender lender;
    private final Request request = new Request();
    private final Ranges ranges = new Ranges();

    private Target.@Nullable Write writing;
    private @Nullable Outbound reading;
    private @Nullable FabricException denial;

    /** The bytes that the write under way still lacks, also when it is denied and they are dropped. */
    private long lacking;

    /** The sender has gone. Its requests are still served, since messages may lie behind them. */
    private boolean unheard;

    private int results;

    Responder(Station station, Peer peer, Slab file, RingReader frames, Doorbell doorbell, BulkReceiver bulk) {
        this.peer = peer;
        this.file = file;
        this.frames = frames;
        this.bulk = bulk;
        target = station.sink().target();
        answers = new RingWriter(file, PairFile.ANSWERS, doorbell);
        lender = new Lender(station.blocks(), peer, file, answers, doorbell);
    }

    /** Serves a request or a continuation. A frame that is not taken is offered again. */
    Outcome serve(long header) {
        if (reading != null) {
            return sendResult(reading);
        }
        int length = Frame.length(header);
        int payload = frames.payload(header);
        if (Frame.kind(header) == Frame.CONTINUATION) {
            if (lacking == 0 || length > lacking) {
                throw Frame.unexpected(header);
            }
            return frames.first() != 0 ? giveUpWrite() : hasRoom(0) ? write(payload, length) : Outcome.WAITING;
        }
        if (length < Request.LENGTH || lacking > 0) {
            throw Frame.unexpected(header);
        }
        request.read(file, payload);
        if (length - Request.LENGTH != bytesExpected(length - Request.LENGTH)) {
            throw Frame.unexpected(header);
        }
        if (!target.hasRoomFor(Frame.flags(header))) {
            return Outcome.REFUSED;
        }
        return start(Frame.flags(header), payload + Request.LENGTH, length - Request.LENGTH);
    }

    /** How many frames of results have been written since the last call, for a request that is not yet taken. */
    int takeWork() {
        int work = results;
        results = 0;
        return work;
    }

    void senderHasGone() {
        unheard = true;
    }

    /** Takes back every region that the sender reaches by itself. */
    void revokeLeases() {
        lender.revoke();
    }

    void close(FabricException cause) {
        lender.revoke();
        if (writing != null) {
            writing.fail(cause);
            writing = null;
        }
        if (reading != null) {
            reading.fail(cause);
            reading = null;
        }
    }

    private long bytesExpected(int present) {
        return switch (request.kind) {
            case MESSAGE, READ -> 0;
            case WRITE -> Math.min(present, request.extent);
            case ATOMIC ->
                request.extent < 0 || request.extent > LONGEST_RESULT
                        ? -1
                        : request.extent
                                * (request.operation == AtomicOperation.READ
                                        ? 0
                                        : request.operation.compares() ? 2 : 1);
        };
    }

    private Outcome start(int flags, int bytesAt, int count) {
        if (request.kind == Outbound.Kind.MESSAGE) {
            return !bulk.hasFrames() && hasRoom(0) ? answer(0) : Outcome.WAITING;
        }
        long key = frames.first();
        ranges.clear().add(request.address, request.extent, key);
        if (!unheard) {
            lender.lend(target.lendable(peer, key));
        }
        int ofResult = request.kind == Outbound.Kind.ATOMIC && request.fetches ? (int) request.extent : 0;
        if (!hasRoom(ofResult)) {
            return Outcome.WAITING;
        }
        try {
            switch (request.kind) {
                case WRITE -> {
                    lacking = request.extent;
                    writing = target.write(peer, ranges, flags, frames.second());
                }
                case READ -> reading = target.read(peer, ranges);
                default -> applyAtomic(bytesAt, unheard ? 0 : ofResult);
            }
        } catch (FabricException denied) {
            denial = denied;
        }
        if (request.kind == Outbound.Kind.WRITE) {
            return write(bytesAt, count);
        }
        return reading != null ? sendResult(reading) : answer(ofResult);
    }

    private void applyAtomic(int operandsAt, int ofResult) {
        MemorySegment memory = file.segment();
        target.atomic(
                peer,
                ranges,
                request.operation,
                request.type,
                memory,
                operandsAt,
                ofResult > 0 ? memory : null,
                ofResult > 0 ? answers.claim(ofResult) : 0,
                Flags.NONE,
                0);
    }

    private Outcome write(int bytesAt, int count) {
        lacking -= count;
        if (writing != null) {
            writing.write(file.segment(), bytesAt, count);
        }
        if (lacking > 0) {
            return Outcome.TAKEN;
        }
        if (writing != null) {
            denial = writing.failure();
            writing.complete();
            writing = null;
        }
        return answer(0);
    }

    private Outcome giveUpWrite() {
        if (writing != null) {
            writing.fail(new FabricException(ErrorCode.BAD_BUFFER, "the writer's buffer became unusable"));
            writing = null;
        }
        denial = null;
        lacking = 0;
        return Outcome.TAKEN;
    }

    private Outcome sendResult(Outbound result) {
        while (!unheard) {
            int count = (int) Math.min(result.remaining(), LONGEST_RESULT);
            if (results == MOST_RESULTS_PER_POLL || !hasRoom(count)) {
                return Outcome.WAITING;
            }
            try {
                result.read(file, answers.claim(count), count);
            } catch (FabricException _) {
                denial = new FabricException(ErrorCode.ACCESS, "the region was closed during the read");
                break;
            }
            if (result.remaining() == 0) {
                reading = null;
                result.complete();
                return answer(count);
            }
            answers.publish(Frame.RESULT, 0, 0, 0, count);
            results++;
        }
        reading = null;
        result.fail(denial != null ? denial : Station.gone(peer));
        return answer(0);
    }

    /** Whether there is room for an answer with so many bytes of result, or with a reason. */
    private boolean hasRoom(int ofResult) {
        return unheard || answers.hasRoomFor(Math.max(ofResult, LONGEST_REASON));
    }

    /** Ends a request, whose result is in the frame that was claimed last. */
    private Outcome answer(int ofResult) {
        FabricException denied = denial;
        denial = null;
        if (unheard) {
            return Outcome.TAKEN;
        }
        int length = ofResult;
        if (denied == null) {
            answers.claim(length);
        } else {
            byte[] reason = denied.getMessage().getBytes(StandardCharsets.UTF_8);
            length = Math.min(reason.length, LONGEST_REASON);
            file.write(answers.claim(length), reason, 0, length);
        }
        answers.publish(Frame.DONE, 0, denied == null ? 0 : 1, 0, length);
        return Outcome.TAKEN;
    }
}
