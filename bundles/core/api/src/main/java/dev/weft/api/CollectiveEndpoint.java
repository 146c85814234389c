package dev.weft.api;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes channels for {@link Collectives} from a reliable-datagram endpoint. It takes over the reading of the endpoint's
 * queue, and uses the tags and the contexts whose highest bit is set. One thread at a time may use it and its groups.
 *
 * {@snippet :
 * CollectiveEndpoint shared = new CollectiveEndpoint(endpoint, queue, done -> {});
 * try (Collectives group = registry.openCollectives(shared.channel(0, peers, rank))) {
 *     group.await(group.barrier());
 * }
 * }
 */
public final class CollectiveEndpoint {
    private static final long OURS = Long.MIN_VALUE;
    private static final int TAG_BITS = Integer.numberOfTrailingZeros(CollectiveChannel.TAGS);
    private static final int RANK_BITS = 24;
    private static final int MOST_GROUPS = 1 << (Long.SIZE - 1 - RANK_BITS - TAG_BITS);
    private static final Duration NAP = Duration.ofSeconds(1);

    private final Endpoint endpoint;
    private final CompletionQueue queue;
    private final CompletionHandler others;
    private final CompletionHandler handler = this::completed;

    /** Indexed by context. */
    private final List<Transfer> transfers = new ArrayList<>();

    private final ArrayDeque<Transfer> spare = new ArrayDeque<>();
    private final ArrayDeque<Transfer> unsent = new ArrayDeque<>();
    private final ArrayDeque<Transfer> unposted = new ArrayDeque<>();

    /**
     * Borrows an endpoint and the queue of its sends and receives.
     *
     * @param others gets the completions of the program's own operations
     */
    public CollectiveEndpoint(Endpoint endpoint, CompletionQueue queue, CompletionHandler others) {
        this.endpoint = endpoint;
        this.queue = queue;
        this.others = others;
    }

    /**
     * The channel of one group.
     *
     * @param group a number that the members agree on, and that no other open group of theirs has
     * @param members each rank's number in the address vector; this rank's own is not read
     */
    public CollectiveChannel<?> channel(int group, long[] members, int rank) {
        if (group < 0 || group >= MOST_GROUPS) {
            throw new IllegalArgumentException("a group's number is from 0 to " + (MOST_GROUPS - 1) + ", not " + group);
        } else if (members.length > 1 << RANK_BITS) {
            throw new IllegalArgumentException(members.length + " members exceed the limit of " + (1 << RANK_BITS));
        }
        return new Channel(group, members.clone(), rank);
    }

    private void completed(Completion done) {
        if ((done.context() & OURS) == 0) {
            others.onCompletion(done);
        } else {
            transfers.get((int) done.context()).end(done.length(), done.error());
        }
    }

    /** Posts in order, as far as there is room. */
    private void post(boolean sending) {
        ArrayDeque<Transfer> waiting = sending ? unsent : unposted;
        while (!waiting.isEmpty() && waiting.getFirst().post(sending)) {
            waiting.removeFirst();
        }
    }

    private final class Transfer {
        private final long context = OURS | transfers.size();
        private MemorySegment buffer = MemorySegment.NULL;
        private long offset;
        private long length;
        private long peer;
        private long tag;
        private long result;
        private @Nullable RuntimeException failure;

        boolean post(boolean sending) {
            int flags = Flags.TAGGED | Flags.COMPLETION;
            try {
                return sending
                        ? endpoint.send(buffer, offset, length, peer, tag, 0, flags, context)
                        : endpoint.receive(buffer, offset, length, peer, tag, 0, flags, context);
            } catch (RuntimeException e) {
                end(0, e);
                return true;
            }
        }

        void end(long bytes, @Nullable RuntimeException error) {
            buffer = MemorySegment.NULL;
            result = bytes;
            failure = error;
        }
    }

    private final class Channel implements CollectiveChannel<Transfer> {
        private final long group;
        private final long[] members;
        private final int rank;

        Channel(int group, long[] members, int rank) {
            this.group = group;
            this.members = members;
            this.rank = rank;
        }

        @Override
        public int rank() {
            return rank;
        }

        @Override
        public int size() {
            return members.length;
        }

        @Override
        public Transfer send(MemorySegment buffer, long offset, long length, int peer, int tag) {
            return start(true, buffer, offset, length, peer, tagOf(rank, tag));
        }

        @Override
        public Transfer receive(MemorySegment buffer, long offset, long length, int peer, int tag) {
            return start(false, buffer, offset, length, peer, tagOf(peer, tag));
        }

        @Override
        public long test(Transfer transfer) {
            if (transfer.result != PENDING) {
                spare.addFirst(transfer);
                if (transfer.failure != null) {
                    throw transfer.failure;
                }
            }
            return transfer.result;
        }

        @Override
        public void progress(boolean waiting) {
            if (waiting && unsent.isEmpty() && unposted.isEmpty()) {
                try {
                    queue.await(handler, NAP);
                } catch (InterruptedException _) {
                    Thread.currentThread().interrupt(); // the peers still need this rank's part, so the wait goes on
                    queue.poll(handler);
                }
            } else {
                queue.poll(handler);
            }
            post(false);
            post(true);
        }

        /** The source is in the tag, since an endpoint need not match by source. */
        private long tagOf(int source, int tag) {
            return OURS | (((group << RANK_BITS) | source) << TAG_BITS) | tag;
        }

        private Transfer start(boolean sending, MemorySegment buffer, long offset, long length, int peer, long tag) {
            Transfer transfer = spare.pollFirst();
            if (transfer == null) {
                transfer = new Transfer();
                transfers.add(transfer);
            }
            transfer.buffer = buffer;
            transfer.offset = offset;
            transfer.length = length;
            transfer.peer = members[peer];
            transfer.tag = tag;
            transfer.result = PENDING;
            (sending ? unsent : unposted).addLast(transfer);
            post(sending);
            return transfer;
        }
    }
}
