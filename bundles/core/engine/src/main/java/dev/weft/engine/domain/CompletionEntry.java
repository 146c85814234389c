package dev.weft.engine.domain;

import dev.weft.api.Address;
import dev.weft.api.Completion;
import dev.weft.api.CompletionHandler;
import dev.weft.api.FabricException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One slot of a completion queue, which handlers read in place. */
final class CompletionEntry implements Completion {
    private record Note(
            long messageLength,
            @Nullable Address unknownSource,
            @Nullable FabricException error) {}

    private long context;
    private int flags;
    private long length;
    private long tag;
    private long data;
    private long peer;
    private @Nullable Note note;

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

    void annotate(long messageLength, @Nullable Address unknownSource, @Nullable FabricException error) {
        note = new Note(messageLength, unknownSource, error);
    }

    /** Hands this over for the one time that it is read, and leaves it clean for {@link #set}. */
    void showTo(CompletionHandler handler) {
        try {
            handler.onCompletion(this);
        } finally {
            if (note != null) {
                note = null;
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
        return note == null ? length : note.messageLength();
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
        return note == null ? null : note.unknownSource();
    }

    @Override
    public @Nullable FabricException error() {
        return note == null ? null : note.error();
    }
}
