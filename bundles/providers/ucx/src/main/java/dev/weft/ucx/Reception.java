package dev.weft.ucx;

import dev.weft.api.AtomicOperation;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Inbound;
import dev.weft.engine.Outbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Ranges;
import dev.weft.engine.Sink;
import dev.weft.engine.Slab;
import dev.weft.engine.Target;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Serves a peer's messages, reads, writes and atomics, each to its end before the next. */
final class Reception {
    private final Peer peer;
    private final Sink sink;
    private final Target target;
    private final Answers answers;
    private final Results results;
    private final Ranges ranges = new Ranges();
    private @Nullable AtomicResult atomicResult;

    /** Where the bytes of the message or write under way go. Those of a write that is denied go nowhere. */
    private @Nullable Inbound inbound;

    private @Nullable FabricException denial;
    private long lacking;
    private int ticket;

    Reception(Peer peer, Sink sink, Answers answers, Results results) {
        this.peer = peer;
        this.sink = sink;
        this.answers = answers;
        this.results = results;
        target = sink.target();
    }

    /** Returns whether the frame was taken. If not, it is offered again after a resume. */
    boolean serve(long word, Slab bytes, int at, int length) {
        int kind = Frame.kind(word);
        if (kind != Frame.SHORT) {
            return kind < Frame.MORE
                    ? start(kind, Frame.flags(word), bytes, at, length)
                    : proceed(kind, bytes, at, length);
        }
        int flags = Frame.flags(word);
        int header = Frame.shortHeader(flags);
        Frame.expect(length >= header && lacking == 0, "a message that is cut or out of place");
        long tag = (flags & Flags.TAGGED) == 0 ? 0 : bytes.get(at + Frame.TAG);
        long data = (flags & Flags.DATA) == 0 ? 0 : bytes.get(at + Frame.DATA);
        return answers.canServe() && sink.deliver(peer, flags, tag, data, bytes, at + header, length - header);
    }

    /** Fails what is under way. */
    void abandon(FabricException cause) {
        Inbound unfinished = inbound;
        inbound = null;
        denial = null;
        lacking = 0;
        if (unfinished != null) {
            unfinished.fail(cause);
        }
    }

    private boolean start(int kind, int flags, Slab bytes, int at, int length) {
        Frame.expect(length >= Frame.REQUEST_HEADER && lacking == 0, "a request that is cut or out of place");
        boolean isMessage = kind <= Frame.ANNOUNCEMENT;
        long key = isMessage && (flags & Flags.TAGGED) == 0 ? 0 : bytes.get(at + Frame.KEY);
        long data = (flags & Flags.DATA) == 0 ? 0 : bytes.get(at + Frame.DATA);
        long extent = bytes.get(at + Frame.LENGTH);
        long details = bytes.get(at + Frame.DETAILS);
        int bytesAt = at + Frame.REQUEST_HEADER;
        int count = length - Frame.REQUEST_HEADER;
        Frame.expect(extent >= 0 && count == bytesExpected(kind, extent, details), "a request of the wrong length");
        if (!answers.canServe() || (!isMessage && !target.hasRoomFor(flags))) {
            return false;
        }
        ticket = Frame.ticket(details);
        if (kind == Frame.ANNOUNCEMENT) {
            return results.announce(flags, key, data, extent, ticket);
        } else if (kind == Frame.MESSAGE) {
            inbound = sink.begin(peer, flags, key, data, extent);
            if (inbound == null) {
                return false;
            }
        } else {
            ranges.clear().add(bytes.get(at + Frame.ADDRESS), extent, key);
            try {
                switch (kind) {
                    case Frame.WRITE -> inbound = target.write(peer, ranges, flags, data);
                    case Frame.READ -> answers.serve(ticket, target.read(peer, ranges));
                    default -> applyAtomic(details, bytes, bytesAt, flags, data);
                }
            } catch (FabricException denied) {
                denial = denied;
            }
            if (kind != Frame.WRITE) {
                if (denial != null) {
                    finish();
                }
                return true;
            }
        }
        lacking = extent;
        take(bytes, bytesAt, count);
        return true;
    }

    private static long bytesExpected(int kind, long extent, long details) {
        return switch (kind) {
            case Frame.MESSAGE, Frame.WRITE -> Math.min(extent, Frame.CHUNK);
            case Frame.ATOMIC -> {
                AtomicOperation operation = Frame.operation(details);
                int vectors = operation == AtomicOperation.READ ? 0 : operation.compares() ? 2 : 1;
                boolean whole = extent <= Frame.LONGEST_ATOMIC
                        && extent % Frame.type(details).size() == 0;
                yield whole ? extent * vectors : -1;
            }
            default -> 0;
        };
    }

    private void applyAtomic(long details, Slab bytes, int operandsAt, int flags, long data) {
        if (atomicResult == null) {
            atomicResult = new AtomicResult();
        }
        boolean fetches = Frame.fetches(details);
        target.atomic(
                peer,
                ranges,
                Frame.operation(details),
                Frame.type(details),
                bytes.segment(),
                operandsAt,
                fetches ? atomicResult.memory : null,
                0,
                flags,
                data);
        answers.serve(ticket, atomicResult.of(fetches ? ranges.total() : 0));
    }

    private boolean proceed(int kind, Slab bytes, int at, int length) {
        int count = length - Long.BYTES;
        Frame.expect(lacking > 0 && count <= lacking, "more than it had begun");
        if (kind == Frame.ABORT) {
            abandon(new FabricException(ErrorCode.BAD_BUFFER, "the sender's buffer became unusable"));
        } else {
            take(bytes, at + Long.BYTES, count);
        }
        return true;
    }

    private void take(Slab bytes, int at, int count) {
        lacking -= count;
        if (inbound != null) {
            inbound.write(bytes.segment(), at, count);
        }
        if (lacking == 0) {
            finish();
        }
    }

    private void finish() {
        Inbound whole = inbound;
        answers.acknowledge(ticket, whole instanceof Target.Write write ? write.failure() : denial);
        inbound = null;
        denial = null;
        if (whole != null) {
            whole.complete();
        }
    }

    /** The values that an atomic found, until they have left. */
    private static final class AtomicResult extends Outbound {
        final MemorySegment memory = Arena.ofAuto().allocate(Frame.LONGEST_ATOMIC, 2 * Long.BYTES);

        Outbound of(long length) {
            start(Flags.NONE, 0, 0, length);
            return this;
        }

        @Override
        public Object buffer() {
            return memory;
        }

        @Override
        public long offset() {
            return position();
        }

        @Override
        public long contiguous() {
            return remaining();
        }

        @Override
        public void complete() {}

        @Override
        public void fail(FabricException cause) {}
    }
}
