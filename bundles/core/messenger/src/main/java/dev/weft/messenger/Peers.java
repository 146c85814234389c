package dev.weft.messenger;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.Completion;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A messenger's peers. One that the program no longer refers to is forgotten, so that a server's do not pile up. */
final class Peers {
    private final Post post;
    private final AddressVector vector;
    private final int injectSize;
    private final Map<Address, Entry> byAddress = new HashMap<>();
    private final List<@Nullable Entry> byNumber = new ArrayList<>();
    private final ReferenceQueue<Peer> unused = new ReferenceQueue<>();
    private final ArrayDeque<Entry> collected = new ArrayDeque<>();

    /** Keeps numbers from being freed during an insert, which may look up a name and so cannot hold the post's lock. */
    private final ReentrantLock naming = new ReentrantLock();

    private final class Entry extends WeakReference<Peer> {
        final Address address;
        long number = AddressVector.UNKNOWN;

        Entry(Address address, Peer peer) {
            super(peer, unused);
            this.address = address;
        }
    }

    Peers(Post post, AddressVector vector, int injectSize) {
        this.post = post;
        this.vector = vector;
        this.injectSize = injectSize;
    }

    Peer named(Address address) {
        naming.lock();
        try {
            long number = vector.insert(address);
            Address canonical = vector.lookup(number).withoutSecret();
            synchronized (post) {
                Peer peer = at(canonical);
                enter(requireNonNull(byAddress.get(canonical)), number);
                return peer;
            }
        } finally {
            naming.unlock();
        }
    }

    /** The sender of a message, which is thereby known to answer. */
    Peer senderOf(Completion completion) {
        Peer known = numbered(completion.peer());
        Address stranger = completion.unknownSource();
        Peer sender = known != null
                ? known
                : at(
                        stranger != null
                                ? stranger
                                : vector.lookup(completion.peer()).withoutSecret());
        sender.outbox.heard();
        return sender;
    }

    @Nullable
    Peer numbered(long number) {
        Entry entry = number >= 0 && number < byNumber.size() ? byNumber.get((int) number) : null;
        Peer peer = entry == null ? null : entry.get();
        return peer != null || entry == null ? peer : at(entry.address);
    }

    /** A sender gets its number only when it is answered. */
    long numberOf(Address address) {
        Entry entry = requireNonNull(byAddress.get(address));
        if (entry.number == AddressVector.UNKNOWN) {
            enter(entry, vector.insert(address));
        }
        return entry.number;
    }

    List<Peer> all() {
        return byAddress.values().stream()
                .flatMap(entry -> Stream.ofNullable(entry.get()))
                .toList();
    }

    /** @param drain reads the completions that still have a forgotten number, before another peer gets it */
    void forgetUnused(Runnable drain) {
        while (unused.poll() instanceof Entry entry) {
            collected.add(entry);
        }
        if (!collected.isEmpty() && naming.tryLock()) {
            try {
                forgetCollected(drain);
            } finally {
                naming.unlock();
            }
        }
    }

    private void forgetCollected(Runnable drain) {
        synchronized (post) {
            for (Entry entry; (entry = collected.poll()) != null; ) {
                if (byAddress.remove(entry.address, entry) && entry.number != AddressVector.UNKNOWN) {
                    vector.remove(entry.number);

                    drain.run();
                    if (entry.equals(byNumber.get((int) entry.number))) {
                        byNumber.set((int) entry.number, null);
                    }
                }
            }
        }
    }

    Peer at(Address address) {
        Entry old = byAddress.get(address);
        Peer peer = old == null ? null : old.get();
        if (peer == null) {
            peer = new Peer(address, post.receives, made -> new Outbox(post, made, address, injectSize));
            Entry entry = new Entry(address, peer);
            byAddress.put(address, entry);
            if (old != null && old.number != AddressVector.UNKNOWN) {
                enter(entry, old.number);
            }
        }
        return peer;
    }

    private void enter(Entry entry, long number) {
        entry.number = number;
        while (byNumber.size() <= number) {
            byNumber.add(null);
        }
        byNumber.set((int) number, entry);
    }
}
