package dev.weft.engine.domain;

import dev.weft.api.Address;
import dev.weft.api.Completion;
import dev.weft.api.CompletionHandler;
import dev.weft.api.FabricException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One slot of a completion queue, which handlers read in place. */
final class CompletionEntry implements Completion {

    private long context;
    private int flags;
    private long length;
    private long tag;
    private long data;
    private long peer;
    /** Whether the fields below apply. Most completions never touch them. */
    private boolean annotated;

    private long offset;
    private long messageLength;
    private @Nullable Address unknownSource;
    private @Nullable FabricException error;

    static CompletionEntry[] array(int count) {
        return Stream.generate(CompletionEntry::new).limit(count).toArray(CompletionEntry[]::new);
    }

    void set(long context, int flags, long length, long tag, long data, long peer) {
        this.context = context;
        this.flags = flags;
        this.length = length;
        this.tag = tag;
        this.data = data;
        this.peer = peer;
    }

    void annotate(long offset, long messageLength, @Nullable Address unknownSource, @Nullable FabricException error) {
        annotated = true;
        this.offset = offset;
        this.messageLength = messageLength;
        this.unknownSource = unknownSource;
        this.error = error;
    }

    /** Hands this over for the one time that it is read, and leaves it clean for {@link #set}. */
    void showTo(CompletionHandler handler) {
        try {
            handler.onCompletion(this);
        } finally {
            if (annotated) {
                annotate(0, 0, null, null);
                annotated = false;
            }
        }
    }

    @Override
    public long context() {
        return context;
    }

    @Override
    public int flags() {
        return flags;
    }

    @Override
    public long length() {
        return length;
    }

    @Override
    public long messageLength() {
        return annotated ? messageLength : length;
    }

    @Override
    public long offset() {
        return offset;
    }

    @Override
    public long tag() {
        return tag;
    }

    @Override
    public long data() {
        return data;
    }

    @Override
    public long peer() {
        return peer;
    }

    @Override
    public @Nullable Address unknownSource() {
        return unknownSource;
    }

    @Override
    public @Nullable FabricException error() {
        return error;
    }

    @Override
    public String toString() {
        return "context " + context + ", " + length + " bytes, tag " + tag + ", peer " + peer
                + (error == null ? "" : ": " + error.getMessage());
    }
}
