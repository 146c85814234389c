package dev.weft.job.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.FabricException;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Texts of any length to any address, also one that does not know the sender yet. They serve start-up and ports. */
final class Letters {
    private static final Duration PING_INTERVAL = Duration.ofSeconds(1);

    private final Lane lane;
    private final Waiter waiter;
    private final Map<Long, Parts> partial = new HashMap<>();
    private final List<Letter> unread = new ArrayList<>();
    private Predicate<Letter> doorman = _ -> true;

    /** @param subject one line */
    record Letter(String subject, String body) {}

    /** Kept as they come, so that nothing is allocated by the length that a header claims. */
    private static final class Parts {
        final NavigableMap<Long, byte[]> byOffset = new TreeMap<>();
        long length;
    }

    Letters(Lane lane, Waiter waiter) {
        this.lane = lane;
        this.waiter = waiter;
        lane.control.inbox.on(
                Header.Kind.LETTER,
                (header, _, payload, offset, length) -> arrived(header, payload.asSlice(offset, length)));
    }

    /** The test sees each letter as it comes, inside the lane, and says whether to keep it. */
    void screen(Predicate<Letter> test) {
        doorman = test;
    }

    long peerAt(Address address) {
        return lane.locked(() -> lane.peers.insert(address));
    }

    /** Starts sending, and returns an operation for each part. */
    List<Op> post(long peer, String subject, String body) {
        MemorySegment bytes = MemorySegment.ofArray((subject + "\n" + body).getBytes(UTF_8));
        long ticket = ThreadLocalRandom.current().nextLong();
        return lane.locked(() -> {
            List<Op> parts = new ArrayList<>();
            for (long at = 0; at < bytes.byteSize(); at += Control.LONGEST_PAYLOAD) {
                Header header =
                        lane.control.header.of(Header.Kind.LETTER, 0, 0, ticket).at(at, 0, bytes.byteSize());
                parts.add(lane.control.sendConfirmed(
                        header, peer, bytes, at, Math.min(Control.LONGEST_PAYLOAD, bytes.byteSize() - at)));
            }
            return parts;
        });
    }

    /** Returns when the peer has the letter. */
    void send(long peer, String subject, String body) {
        FabricException failure = null;
        for (Op part : post(peer, subject, body)) {
            FabricException error = waiter.outcome(part);
            failure = failure == null ? error : failure;
        }
        if (failure != null) {
            throw failure;
        }
    }

    @Nullable
    Letter poll(String subject) {
        return lane.locked(() -> {
            Letter letter = unread.stream()
                    .filter(each -> each.subject.equals(subject))
                    .findFirst()
                    .orElse(null);
            unread.remove(letter);
            return letter;
        });
    }

    boolean has(String subject) {
        return lane.locked(() -> unread.stream().anyMatch(each -> each.subject.equals(subject)));
    }

    String take(String subject) {
        waiter.until(() -> has(subject));
        return requireNonNull(poll(subject)).body;
    }

    /** Waits for something that a peer must do. Returns null then, or the error if the peer has gone first. */
    @Nullable
    FabricException awaitFrom(long peer, BooleanSupplier done) {
        while (true) {
            long due = System.nanoTime() + PING_INTERVAL.toNanos();
            waiter.until(() -> done.getAsBoolean() || System.nanoTime() - due > 0);
            if (done.getAsBoolean()) {
                return null;
            }
            FabricException error = waiter.outcome(lane.control.signal(Header.Kind.PING, peer));
            if (error != null && !done.getAsBoolean()) {
                return error;
            }
        }
    }

    private void arrived(Header header, MemorySegment payload) {
        Parts parts = partial.computeIfAbsent(header.ticket, _ -> new Parts());
        parts.byOffset.put(header.address, payload.toArray(ValueLayout.JAVA_BYTE));
        parts.length += payload.byteSize();
        if (parts.length >= header.length) {
            partial.remove(header.ticket);
            ByteArrayOutputStream whole = new ByteArrayOutputStream();
            parts.byOffset.values().forEach(whole::writeBytes);
            String[] text = whole.toString(UTF_8).split("\n", 2);
            if (text.length == 2 && doorman.test(new Letter(text[0], text[1]))) {
                unread.add(new Letter(text[0], text[1]));
            }
        }
    }
}
