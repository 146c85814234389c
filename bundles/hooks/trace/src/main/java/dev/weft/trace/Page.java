package dev.weft.trace;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Some entries of one endpoint. Its {@link Recorder} appends to it with no lock, and any thread may read what {@link
 * #size} covers. An entry is eight words, a cache line. It is first drafted in the next free place, and then published.
 */
@SuppressWarnings("EnumOrdinal") // the numbers never leave this class
final class Page {
    static final int ENTRIES = 64;

    private static final int TIME = 0;
    private static final int DURATION = 1;

    /** The id, the kind and the flags, in 32, 8 and 24 bits. */
    private static final int HEAD = 2;

    private static final int PEER = 3;
    private static final int LENGTH = 4;
    private static final int TAG = 5;
    private static final int CONTEXT = 6;
    private static final int DETAIL = 7;
    private static final int WORDS = 8;

    private static final int KIND_SHIFT = 24;
    /** Beside the flags of a post: it stands for its completion too. */
    private static final int ENDED = 1 << (KIND_SHIFT - 1);

    private static final int FLAGS = ENDED - 1;
    private static final Kind[] KINDS = Kind.values();

    /** After this many different delays in a row, those of further peers are counted together. */
    private static final int MOST_IN_A_RUN = 16;

    /** The entries before this have been forgotten. It and the next two are guarded by the ring's lock. */
    int first;

    /** A reader has it, so it is never written over. */
    boolean lent;

    Source source = Source.PROCESS;

    /** The entries before this have been passed on or forgotten, so a repeat must not be added to them. */
    volatile int settled;

    private final long[] words;
    private final @Nullable Address[] peers;
    private final @Nullable String[] reasons;
    private final AtomicInteger size = new AtomicInteger();

    Page(int entries) {
        words = new long[entries * WORDS];
        peers = new Address[entries];
        reasons = new String[entries];
    }

    Page startFor(Source owner) {
        source = owner;
        first = 0;
        settled = 0;
        size.setPlain(0);
        return this;
    }

    int size() {
        return size.getAcquire();
    }

    boolean isFull() {
        return size.getPlain() == ENTRIES;
    }

    /** Sets the reason of the draft. */
    void explain(String reason) {
        reasons[size.getPlain()] = reason;
    }

    /** The parts are those of an {@link Entry}, but the time is {@link System#nanoTime}'s. */
    void draft(
            Kind kind,
            long time,
            long duration,
            int id,
            int flags,
            long peer,
            @Nullable Address address,
            long length,
            long tag,
            long context,
            long detail) {
        int index = size.getPlain();
        int at = index * WORDS;
        long[] into = words;
        into[at + TIME] = time;
        into[at + DURATION] = duration;
        into[at + HEAD] = head(id, kind, flags);
        into[at + PEER] = peer;
        into[at + LENGTH] = length;
        into[at + TAG] = tag;
        into[at + CONTEXT] = context;
        into[at + DETAIL] = detail;
        setPeer(index, address);
    }

    void copyDraftTo(Page other) {
        System.arraycopy(words, size.getPlain() * WORDS, other.words, other.size.getPlain() * WORDS, WORDS);
        other.setPeer(other.size.getPlain(), peers[size.getPlain()]);
    }

    void publish() {
        size.setRelease(size.getPlain() + 1);
    }

    /** Publishes a post that has completed at once, with nothing new to say. */
    void publishEnded() {
        words[size.getPlain() * WORDS + HEAD] |= ENDED;
        publish();
    }

    /** Makes the draft a delay, and counts it with one like it if nothing but delays has happened since. */
    void publishDelay(Kind kind, long count) {
        int at = size.getPlain() * WORDS;
        long head = head(0, kind, (int) words[at + HEAD]);
        if (!repeat(head, words[at + TIME], words[at + PEER], count)) {
            words[at + HEAD] = head;
            words[at + DURATION] = 0;
            words[at + DETAIL] = count;
            publish();
        }
    }

    void read(int index, long clockOffset, List<Entry> into) {
        into.add(entryAt(index, kindAt(index), words[index * WORDS + DETAIL], clockOffset));
        if ((words[index * WORDS + HEAD] & ENDED) != 0) {
            into.add(entryAt(index, Kind.COMPLETION, 0, clockOffset + 1));
        }
    }

    private boolean repeat(long head, long time, long peer, long amount) {
        int end = size.getPlain();
        int start = end;
        while (start > settled && kindAt(start - 1).family == Kind.Family.DELAY) {
            start--;
        }
        int alike = -1;
        for (int index = start; index < end; index++) {
            if (words[index * WORDS + HEAD] == head) {
                if (words[index * WORDS + PEER] == peer) {
                    extend(index, time, amount);
                    return true;
                }
                alike = index;
            }
        }
        if (alike < 0 || end - start < MOST_IN_A_RUN) {
            return false;
        }
        words[alike * WORDS + PEER] = AddressVector.UNKNOWN;
        setPeer(alike, null);
        extend(alike, time, amount);
        return true;
    }

    private Entry entryAt(int index, Kind kind, long detail, long clockOffset) {
        int at = index * WORDS;
        Address peer = peers[index];
        return new Entry(
                source,
                kind,
                words[at + TIME] + clockOffset,
                words[at + DURATION],
                (int) (words[at + HEAD] >>> Integer.SIZE),
                (int) words[at + HEAD] & FLAGS,
                words[at + PEER],
                peer == null ? null : peer.text(),
                words[at + LENGTH],
                words[at + TAG],
                words[at + CONTEXT],
                detail,
                kind == Kind.FAILURE || kind == Kind.CLOSING ? reasons[index] : null);
    }

    private void extend(int index, long time, long amount) {
        int at = index * WORDS;
        words[at + DURATION] = time - words[at + TIME];
        words[at + DETAIL] += amount;
    }

    /** Storing a reference costs the collector's barrier, and the last lap mostly left the same one. */
    @SuppressWarnings("ReferenceEquality")
    private void setPeer(int index, @Nullable Address address) {
        if (peers[index] != address) {
            peers[index] = address;
        }
    }

    private Kind kindAt(int index) {
        return KINDS[(int) words[index * WORDS + HEAD] >>> KIND_SHIFT];
    }

    private static long head(int id, Kind kind, int flags) {
        return (long) id << Integer.SIZE | kind.ordinal() << KIND_SHIFT | (flags & FLAGS);
    }
}
