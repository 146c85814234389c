package dev.weft.shm;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Inbound;
import dev.weft.engine.Outbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Slab;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;

/** The sender's side of reads, writes, atomics and acknowledged messages: it writes requests, and reads their answers. */
final class Requester {
    private static final int LONGEST_FIRST = Frame.LONGEST_PAYLOAD - Request.LENGTH;

    private final Peer peer;
    private final Slab file;
    private final RingWriter frames;
    private final RingReader answers;
    private final LineCopy lineCopy;
    private final Leases leases;

    /** Messages that have left, and that the receiver has yet to be asked about. */
    private final ArrayDeque<Outbound> unconfirmed = new ArrayDeque<>();

    private final ArrayDeque<Outbound> asked = new ArrayDeque<>();

    /** Some frames of a write are out, and nothing may come between them and the rest. */
    private boolean midWrite;

    Requester(Peer peer, Slab file, RingWriter frames, Doorbell doorbell, LineCopy lineCopy, Leases leases) {
        this.peer = peer;
        this.file = file;
        this.frames = frames;
        this.lineCopy = lineCopy;
        this.leases = leases;
        answers = new RingReader(file, PairFile.ANSWERS, doorbell);
    }

    boolean isBusy() {
        return !asked.isEmpty() || !unconfirmed.isEmpty();
    }

    /** Takes a message whose last byte is in a ring. */
    void sent(Outbound message) {
        if (message.needsAcknowledgement()) {
            unconfirmed.add(message);
        } else {
            message.complete();
        }
    }

    /** Writes the next frame of a read, write or atomic, and returns whether there was room. Its last frame takes it. */
    boolean writeNext(ArrayDeque<Outbound> backlog) {
        Outbound operation = backlog.getFirst();
        int prefix = midWrite ? 0 : Request.LENGTH;
        int count = (int) Math.min(operation.remaining(), LONGEST_FIRST);
        int payload = frames.claim(prefix + count);
        if (payload == RingWriter.FULL) {
            return false;
        }
        try {
            operation.read(lineCopy, payload + prefix, count);
        } catch (FabricException badBuffer) {
            if (midWrite) {
                frames.publish(Frame.CONTINUATION, 0, 1, 0, count);
            }
            midWrite = false;
            backlog.removeFirst().fail(badBuffer);
            return true;
        }
        if (midWrite) {
            frames.publish(Frame.CONTINUATION, 0, 0, 0, count);
        } else {
            Request.write(file, payload, operation);
            frames.publish(Frame.REQUEST, operation.flags(), operation.key(), operation.data(), prefix + count);
        }
        midWrite = operation.remaining() > 0;
        if (!midWrite) {
            asked.add(backlog.removeFirst());
        }
        return true;
    }

    int progress() {
        int work = 0;
        for (int payload;
                !midWrite && !unconfirmed.isEmpty() && (payload = frames.claim(Request.LENGTH)) != RingWriter.FULL;
                work++) {
            Request.write(file, payload, unconfirmed.getFirst());
            frames.publish(Frame.REQUEST, 0, 0, 0, Request.LENGTH);
            asked.add(unconfirmed.removeFirst());
        }
        for (int budget = PairFile.ANSWERS.capacity(); budget > 0 && !asked.isEmpty(); work++) {
            long header = answers.peek();
            if (header == RingReader.EMPTY) {
                break;
            }
            onAnswer(header);
            answers.consume(header);
            budget -= Frame.size(Frame.length(header));
        }
        return work;
    }

    void close(FabricException cause) {
        asked.addAll(unconfirmed);
        unconfirmed.clear();
        while (!asked.isEmpty()) {
            asked.removeFirst().fail(cause);
        }
    }

    private void onAnswer(long header) {
        int kind = Frame.kind(header);
        int length = Frame.length(header);
        int payload = answers.payload(header);
        if (kind == Frame.LEASE && length == Frame.LEASE_LENGTH) {
            leases.add(answers.first(), answers.second(), payload);
        } else if (kind == Frame.DONE && answers.first() != 0) {
            String reason = new String(
                    file.segment().asSlice(payload, length).toArray(ValueLayout.JAVA_BYTE), StandardCharsets.UTF_8);
            asked.removeFirst().fail(new FabricException(ErrorCode.ACCESS, peer + " denied it: " + reason));
        } else if (kind == Frame.DONE || kind == Frame.RESULT) {
            Inbound result = asked.getFirst().result();
            long lacking = result == null ? 0 : result.remaining();
            if (kind == Frame.DONE ? length != lacking : length > lacking) {
                throw Frame.unexpected(header);
            }
            if (result != null) {
                result.write(file.segment(), payload, length);
            }
            if (kind == Frame.DONE) {
                asked.removeFirst().complete();
            }
        } else if (kind != Frame.PADDING) {
            throw Frame.unexpected(header);
        }
    }
}
