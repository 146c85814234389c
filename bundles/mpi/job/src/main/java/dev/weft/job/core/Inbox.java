package dev.weft.job.core;

import dev.weft.api.AddressVector;
import dev.weft.api.Completion;
import dev.weft.api.Flags;
import dev.weft.job.select.Feature;
import dev.weft.job.select.MatchBits;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.EnumMap;
import java.util.Map;

/** Receives the job's own messages, and gives each to the handler of its kind. A long one may complete late, so they are put back in order. */
final class Inbox implements Step {
    private static final int MULTI_RECEIVE_SIZE = 8 * Control.LONGEST;
    private static final int TAGGED_BUFFERS = 8;

    private final Lane lane;
    private final boolean multi;
    private final Header header = new Header();
    private final Map<Header.Kind, Handler> handlers = new EnumMap<>(Header.Kind.class);

    /** The header and the payload are valid until it returns. The process is -1 only for a letter from a stranger. */
    interface Handler {
        void handle(Header header, int process, MemorySegment payload, long offset, long length);
    }

    Inbox(Lane lane) {
        this.lane = lane;
        multi = lane.choice.has(Feature.AM);
    }

    void on(Header.Kind kind, Handler handler) {
        handlers.put(kind, handler);
    }

    void open() {
        int size = multi ? MULTI_RECEIVE_SIZE : Control.LONGEST;
        for (int i = multi ? lane.choice.set().messageBuffers() : TAGGED_BUFFERS; i > 0; i--) {
            Op op = lane.ops.take(this, -1);
            op.use(Arena.ofAuto().allocate(size, Long.BYTES), 0, size);
            lane.backlog.submit(Backlog.Line.BUFFERS, 0, op);
        }
    }

    @Override
    public boolean post(Op op) {
        return lane.endpoint.receive(
                op.buffer,
                0,
                op.size,
                AddressVector.ANY,
                MatchBits.CONTROL,
                0,
                multi ? Flags.MULTI_RECEIVE : Flags.TAGGED,
                op.id);
    }

    @Override
    public boolean isOutgoing() {
        return false;
    }

    @Override
    public void completed(Op op, Completion completion) {
        try {
            if (completion.error() != null) {
                lane.lose(completion.error());
            } else if (completion.length() >= Header.SIZE) {
                arrived(lane.peers.process(completion.peer()), op.buffer, completion.offset(), completion.length());
            }
        } finally {
            if (!multi || (completion.flags() & Flags.MULTI_RECEIVE) != 0) {
                lane.backlog.submit(Backlog.Line.BUFFERS, 0, op);
            }
        }
    }

    private void arrived(int process, MemorySegment buffer, long offset, long length) {
        if (!header.read(buffer, offset) || (process < 0 && header.kind != Header.Kind.LETTER)) {
            return;
        }
        if (process < 0 || header.sequence == Header.UNORDERED) {
            dispatch(process, buffer, offset, length);
            return;
        }
        Peers.State state = lane.peers.state(process);
        if (header.sequence != state.expectedSequence) {
            state.early.put(
                    header.sequence,
                    MemorySegment.ofArray(buffer.asSlice(offset, length).toArray(ValueLayout.JAVA_BYTE)));
            return;
        }
        state.expectedSequence = Control.following(state.expectedSequence);
        dispatch(process, buffer, offset, length);
        for (MemorySegment held;
                !state.early.isEmpty() && (held = state.early.remove(state.expectedSequence)) != null; ) {
            state.expectedSequence = Control.following(state.expectedSequence);
            header.read(held, 0);
            dispatch(process, held, 0, held.byteSize());
        }
    }

    private void dispatch(int process, MemorySegment buffer, long offset, long length) {
        Handler handler = handlers.get(header.kind);
        if (handler != null) {
            handler.handle(header, process, buffer, offset + Header.SIZE, length - Header.SIZE);
        }
    }
}
