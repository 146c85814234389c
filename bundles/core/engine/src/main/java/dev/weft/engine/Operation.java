package dev.weft.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.spi.Buffers;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A send, write, read or atomic that could not end within its call. */
final class Operation extends Outbound {
    private static final byte[] NOTHING = {};

    private final Sender sender;
    private final Answer answer = new Answer();

    private @Nullable Peer peer;
    private Object buffer = NOTHING;
    private long start;
    private byte[] copy = NOTHING;
    private long posted;
    private long context;
    private long address;
    private long key;
    private long extent;
    private AtomicOperation operation = AtomicOperation.READ;
    private AtomicType type = AtomicType.INT8;

    Operation(Sender sender) {
        this.sender = sender;
    }

    /** For a send or a write. */
    void carry(Object from, long offset, long length, long tag, long data, long flags) {
        boolean injected = (flags & Flags.INJECT) != 0;
        if (injected) {
            Buffers.copy(from, offset, room((int) length), 0, length);
        }
        buffer = injected ? copy : from;
        start = injected ? 0 : offset;
        extent = length;
        posted = flags;
        start((int) flags & Sender.ENVELOPE_FLAGS, tag, data, length);
    }

    void carry(
            AtomicOperation operation,
            AtomicType type,
            int length,
            MemorySegment operands,
            long operandOffset,
            @Nullable MemorySegment compared,
            long comparedOffset,
            long flags) {
        int ofOperands = operation == AtomicOperation.READ ? 0 : length;
        int ofCompared = compared == null ? 0 : length;
        Buffers.copy(operands, operandOffset, room(ofOperands + ofCompared), 0, ofOperands);
        if (compared != null) {
            Buffers.copy(compared, comparedOffset, copy, ofOperands, ofCompared);
        }
        carry(copy, 0, ofOperands + ofCompared, 0, 0, Flags.NONE);
        this.operation = operation;
        this.type = type;
        extent = length;
        posted = flags;
    }

    /** For a read, or after {@code carry} for an atomic that fetches. */
    void expect(Object to, long offset, long length) {
        extent = length;
        answer.begin(to, offset, length);
    }

    void aim(Peer peer, long address, long key, long context) {
        this.peer = peer;
        this.address = address;
        this.key = key;
        this.context = context;
    }

    Peer peer() {
        return requireNonNull(peer);
    }

    /** The flags as they were posted, with the operation's kind. */
    long posted() {
        return posted;
    }

    long context() {
        return context;
    }

    @Override
    public Kind kind() {
        if ((posted & (Flags.READ | Flags.WRITE)) == 0) {
            return Kind.MESSAGE;
        }
        return (posted & Flags.ATOMIC) != 0 ? Kind.ATOMIC : (posted & Flags.READ) != 0 ? Kind.READ : Kind.WRITE;
    }

    @Override
    public boolean needsAcknowledgement() {
        return (posted & Sender.ACKNOWLEDGED) != 0 || (posted & (Flags.WRITE | Flags.INJECT_COMPLETE)) == Flags.WRITE;
    }

    @Override
    public long address() {
        return address;
    }

    @Override
    public long key() {
        return key;
    }

    @Override
    public long extent() {
        return extent;
    }

    @Override
    public AtomicOperation atomicOperation() {
        return operation;
    }

    @Override
    public AtomicType atomicType() {
        return type;
    }

    @Override
    public @Nullable Inbound result() {
        return (posted & Flags.READ) != 0 ? answer : null;
    }

    @Override
    public Object buffer() {
        return buffer;
    }

    @Override
    public long offset() {
        return start + position();
    }

    @Override
    public long contiguous() {
        return remaining();
    }

    @Override
    public void complete() {
        end(answer.spoilage);
    }

    @Override
    public void fail(FabricException cause) {
        end(cause);
    }

    private void end(@Nullable FabricException error) {
        sender.ended(this, error);
        peer = null;
        buffer = NOTHING;
        if ((posted & Flags.READ) != 0) {
            answer.begin(null, 0, 0);
        }
    }

    private byte[] room(int length) {
        if (copy.length < length) {
            copy = new byte[Integer.highestOneBit(2 * length - 1)];
        }
        return copy;
    }

    private final class Answer extends Inbound {
        private @Nullable Object to;
        private long first;
        private @Nullable FabricException spoilage;

        void begin(@Nullable Object to, long offset, long length) {
            this.to = to;
            first = offset;
            spoilage = null;
            start(length);
        }

        @Override
        public @Nullable Object buffer() {
            return to;
        }

        @Override
        public long offset() {
            return first + position();
        }

        @Override
        public long contiguous() {
            return remaining();
        }

        @Override
        public void spoil(FabricException cause) {
            spoilage = cause;
            to = null;
        }

        @Override
        public void complete() {
            Operation.this.complete();
        }

        @Override
        public void fail(FabricException cause) {
            Operation.this.fail(cause);
        }
    }
}
