package dev.weft.engine.domain;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.Completion;
import dev.weft.api.CompletionHandler;
import dev.weft.api.FabricException;
import org.jspecify.annotations.Nullable;

/** The store of a completion queue, by position modulo its capacity, and the one view that handlers read it through. */
final class CompletionSlots implements Completion {
    private static final int CONTEXT = 0;
    private static final int FLAGS = 1;
    private static final int LENGTH = 2;
    private static final int TAG = 3;
    private static final int DATA = 4;
    private static final int PEER = 5;
    private static final int WORDS = 6;

    /** In the flags word: this completion has a note. */
    private static final long NOTED = 1L << Integer.SIZE;

    private record Note(
            long messageLength,
            @Nullable Address unknownSource,
            @Nullable FabricException error) {}

    private final long[] words;
    private final @Nullable Note[] notes;
    private final int mask;

    /** Where the words of the completion in view start. */
    private int base;

    CompletionSlots(int capacity) {
        words = new long[capacity * WORDS];
        notes = new Note[capacity];
        mask = capacity - 1;
    }

    int capacity() {
        return mask + 1;
    }

    void put(long position, long context, int flags, long length, long tag, long data, long peer) {
        int at = slot(position) * WORDS;
        words[at + PEER] = peer;
        words[at + CONTEXT] = context;
        words[at + FLAGS] = flags;
        words[at + LENGTH] = length;
        words[at + TAG] = tag;
        words[at + DATA] = data;
    }

    void annotate(long position, long messageLength, @Nullable Address unknownSource, @Nullable FabricException error) {
        words[slot(position) * WORDS + FLAGS] |= NOTED;
        notes[slot(position)] = new Note(messageLength, unknownSource, error);
    }

    /** A store of twice the capacity, with these positions copied. */
    CompletionSlots doubled(long from, long to) {
        CompletionSlots larger = new CompletionSlots(2 * capacity());
        for (long position = from; position < to; position++) {
            System.arraycopy(words, slot(position) * WORDS, larger.words, larger.slot(position) * WORDS, WORDS);
            larger.notes[larger.slot(position)] = notes[slot(position)];
        }
        return larger;
    }

    void show(long position, CompletionHandler handler) {
        base = slot(position) * WORDS;
        handler.onCompletion(this);
        if (isNoted()) {
            notes[slot(position)] = null; // an exception keeps its provider's classes alive
        }
    }

    @Override
    public long context() {
        return words[base + CONTEXT];
    }

    @Override
    public int flags() {
        return (int) words[base + FLAGS];
    }

    @Override
    public long length() {
        return words[base + LENGTH];
    }

    @Override
    public long messageLength() {
        return isNoted() ? note().messageLength() : length();
    }

    @Override
    public long tag() {
        return words[base + TAG];
    }

    @Override
    public long data() {
        return words[base + DATA];
    }

    @Override
    public long peer() {
        return words[base + PEER];
    }

    @Override
    public @Nullable Address unknownSource() {
        return isNoted() ? note().unknownSource() : null;
    }

    @Override
    public @Nullable FabricException error() {
        return isNoted() ? note().error() : null;
    }

    private int slot(long position) {
        return (int) position & mask;
    }

    private boolean isNoted() {
        return (words[base + FLAGS] & NOTED) != 0;
    }

    private Note note() {
        return requireNonNull(notes[base / WORDS], "a completion is valid only inside its handler");
    }
}
