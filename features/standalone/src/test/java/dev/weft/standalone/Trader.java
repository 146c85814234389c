package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Completion;
import dev.weft.api.CompletionHandler;
import dev.weft.api.CompletionQueue;
import dev.weft.api.Domain;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointOptions;
import dev.weft.api.Event;
import dev.weft.api.EventQueue;
import dev.weft.api.Flags;
import dev.weft.api.MemoryRegion;
import dev.weft.api.PeerPath;
import dev.weft.api.RegionOptions;
import dev.weft.conformance.Done;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;

/** One side of two-way traffic that checks all it gets: messages of mixed sizes, writes that it reads back, and atomics. */
final class Trader implements CompletionHandler {
    private static final int[] SIZES = {
        0, 8, 40, 41, 700, 8, 8, 5000, 32_768, 32_769, 8, 300_000, 64, 8, 1_200_000, 16, 8
    };
    private static final int LONGEST = 1_200_000;
    private static final int WINDOW = 8;

    /** Every payload is a part of this, from an offset that its number gives. */
    private static final MemorySegment NOISE = noise();

    private static final long RECEIVE = 0;
    private static final long SEND = -1;
    private static final long WRITE = -2;
    private static final long READ = -3;
    private static final long ADD = -4;

    final Endpoint endpoint;
    final MemoryRegion region;

    private final AddressVector peers;
    private final CompletionQueue queue;
    private final EventQueue events;
    private final List<MemorySegment> inboxes = new ArrayList<>();
    private final MemorySegment source;
    private final MemorySegment readBack;
    private final MemorySegment one = Arena.ofAuto().allocateFrom(ValueLayout.JAVA_LONG, 1);
    private final MemorySegment fetched = Arena.ofAuto().allocate(Long.BYTES, Long.BYTES);

    /** Which receives have ended, since a short message may end before a long one that matched earlier. */
    private final boolean[] ended = new boolean[WINDOW];

    private final List<PeerPath> paths = new ArrayList<>();
    private long peer;
    private long key;
    private long sent;
    private long sendsEnded;
    private long posted;
    private long received;
    private long readBacks;
    private long added;
    private boolean writing;
    private boolean adding;

    Trader(Domain domain) {
        this(domain, Arena.ofAuto(), NOISE);
    }

    /** With its buffers in this arena. */
    Trader(Domain domain, Arena arena) {
        this(domain, arena, arena.allocate(NOISE.byteSize()).copyFrom(NOISE));
    }

    private Trader(Domain domain, Arena arena, MemorySegment source) {
        this.source = source;
        readBack = arena.allocate(LONGEST);
        peers = domain.openAddressVector();
        queue = domain.openCompletionQueue();
        events = domain.openEventQueue();
        endpoint = domain.openEndpoint(
                EndpointOptions.on(queue).peers(peers).events(events).build());
        region = domain.register(Arena.ofAuto().allocate(Long.BYTES + LONGEST, Long.BYTES), RegionOptions.READ_WRITE);
        for (int i = 0; i < WINDOW; i++) {
            inboxes.add(i % 3 == 0 ? MemorySegment.ofArray(new byte[LONGEST]) : arena.allocate(LONGEST));
        }
    }

    /** Until so many more of each kind of operation have ended on both sides. It leaves others under way. */
    static void trade(Trader left, Trader right, int more) {
        long leftGoal = left.done() + more;
        long rightGoal = right.done() + more;
        until(left, right, () -> left.done() >= leftGoal && right.done() >= rightGoal);
    }

    static void until(Trader left, Trader right, BooleanSupplier condition) {
        long deadline = System.nanoTime() + Duration.ofSeconds(100).toNanos();
        while (!condition.getAsBoolean()) {
            left.step(Long.MAX_VALUE);
            right.step(Long.MAX_VALUE);
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("still waiting, after " + left.paths() + " and " + right.paths());
            }
        }
    }

    void meet(Address address, long key) {
        peer = peers.insert(address);
        this.key = key;
    }

    void meet(Trader other) {
        meet(other.endpoint.address(), other.region.key());
    }

    /** Posts what there is room for among the first so many of each kind, and polls once. */
    void step(long most) {
        for (; posted < most && posted - received < WINDOW; posted++) {
            assertThat(endpoint.receiveTagged(inboxes.get(place(posted)), 0, LONGEST, peer, 0, -1, RECEIVE + posted))
                    .isTrue();
        }
        for (; sent < most && sent - sendsEnded < WINDOW; sent++) {
            int flags = Flags.TAGGED
                    | (sent % 5 == 0 ? Flags.DATA : 0)
                    | (sent % 7 == 0 ? Flags.DELIVERY_COMPLETE : 0)
                    | (sent % 3 == 0 ? Flags.MORE : 0)
                    | (sent % 13 == 12 ? Flags.FENCE : 0);
            assertThat(endpoint.send(source, offset(sent), size(sent), peer, sent, ~sent, flags, SEND))
                    .isTrue();
        }
        if (!writing && readBacks < most) {
            writing = true;
            assertThat(endpoint.write(source, offset(readBacks), size(readBacks), peer, Long.BYTES, key, WRITE))
                    .isTrue();
            assertThat(endpoint.read(readBack, 0, size(readBacks), peer, Long.BYTES, key, READ))
                    .isTrue();
        }
        if (!adding && added < most) {
            adding = endpoint.fetchAtomic(
                    AtomicOperation.SUM, AtomicType.UINT64, 1, one, 0, fetched, 0, peer, 0, key, Flags.NONE, ADD);
        }
        queue.poll(this);
    }

    /** How many of each kind have ended. */
    long done() {
        return LongStream.of(sendsEnded, received, readBacks, added).min().orElseThrow();
    }

    /** What the peer's atomics have added up to here. */
    long sum() {
        return region.segment().get(ValueLayout.JAVA_LONG, 0);
    }

    List<PeerPath> paths() {
        while (events.poll() instanceof Event.PathChanged change) {
            paths.add(change.path());
        }
        return paths;
    }

    @Override
    public void onCompletion(Completion view) {
        Done done = Done.of(view).succeeded();
        if (done.context() >= RECEIVE) {
            long number = done.context() - RECEIVE;
            assertThat(List.of(done.tag(), done.data(), done.length()))
                    .containsExactly(number, number % 5 == 0 ? ~number : 0, (long) size(number));
            check(inboxes.get(place(number)), number);
            for (ended[place(number)] = true; ended[place(received)]; received++) {
                ended[place(received)] = false;
            }
        } else if (done.context() == SEND) {
            sendsEnded++;
        } else if (done.context() == READ) {
            check(readBack, readBacks++);
            writing = false;
        } else if (done.context() == ADD) {
            assertThat(fetched.get(ValueLayout.JAVA_LONG, 0))
                    .as("the sum before an atomic")
                    .isEqualTo(added++);
            adding = false;
        }
    }

    private static void check(MemorySegment bytes, long number) {
        assertThat(MemorySegment.mismatch(bytes, 0, size(number), NOISE, offset(number), offset(number) + size(number)))
                .as("first wrong byte of %d", number)
                .isEqualTo(-1);
    }

    private static int place(long number) {
        return (int) (number % WINDOW);
    }

    private static int size(long number) {
        return SIZES[(int) (number % SIZES.length)];
    }

    private static long offset(long number) {
        return number * 31 % LONGEST;
    }

    private static MemorySegment noise() {
        byte[] bytes = new byte[2 * LONGEST];
        new Random(1).nextBytes(bytes);
        return Arena.ofAuto().allocateFrom(ValueLayout.JAVA_BYTE, bytes);
    }
}
