package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.AddressVector;
import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.CompletionQueue;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointOptions;
import dev.weft.api.Flags;
import dev.weft.api.RegionOptions;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** {@code ofi_link} on made-up paths that are late, stuck or garbled. */
@Timeout(60)
class LinkMishapsTest {
    private static final long HELLO = 32L << 32;
    private static final int ACKNOWLEDGED = Flags.TAGGED | Flags.DELIVERY_COMPLETE;

    @AutoClose
    final Warnings warnings = new Warnings();

    private final List<Side> sides = new ArrayList<>();
    private SimulatedNetwork network = new SimulatedNetwork(1);

    @AfterEach
    void closeAll() {
        sides.forEach(side -> side.host.close());
        sides.clear();
    }

    @Test
    void lateAnswerToAPingAcknowledgesNothing() {
        Side left = new Side("left", "ab");
        Side right = new Side("right", "ab");
        byte[] message = new byte[32 << 10];
        right.send(message, left, Flags.TAGGED);
        long reserveAdmitted = System.nanoTime() + Duration.ofMillis(750).toNanos();
        until(() -> System.nanoTime() - reserveAdmitted > 0);
        // The message is held back, so its sender hears nothing and pings on both paths.
        network.setMute("b", "left", true);
        until(() -> network.unsent("b", "left") > 0);

        // That is over half of what a position can count.
        for (int sent = 0; sent < 2500; sent++) {
            left.receive(message);
            right.send(message, left, Flags.TAGGED);
            until(() -> left.open == 0);
        }
        network.setMute("b", "left", false);
        left.receive(message);
        left.receive(message);
        right.send(message, left, ACKNOWLEDGED);
        until(() -> right.open == 0 && network.unsent("b", "left") + network.arriving("b", "right") == 0);

        assertThat(warnings.all()).isEmpty();
    }

    @Test
    void framesThatAreStuckOnAnEarlierPathHoldNothingUp() {
        Side left = new Side("left", "b");
        Side right = new Side("right", "b");
        left.send(new byte[1], right, ACKNOWLEDGED);
        until(() -> left.open == 0);
        network.setMute("b", "right", true);
        for (int i = 0; i < 1024; i++) {
            left.send(new byte[1], right, ACKNOWLEDGED);
        }
        until(() -> network.unsent("b", "right") > 1024);

        sides.forEach(side -> side.host.use("ab"));

        until(() -> left.open == 0);
        assertThat(left.failures).isZero();
    }

    @Test
    void strangerThatReadsNothingIsOwedLittle() {
        new Side("left", "a");
        network.setMute("a", "left", true);

        for (int i = 0; i < 1000; i++) {
            network.inject("a", "stranger", "left", HELLO, i, new byte[] {1, 1});
        }
        until(() -> network.arriving("a", "left") == 0);

        assertThat(network.unsent("a", "left")).isBetween(1, 16);
    }

    @Test
    void garbledFramesThrowNothingAndEachOperationEndsOnce() {
        MemorySegment memory = Arena.ofAuto().allocate(40_000, Long.BYTES);
        for (int seed = 0; seed < 60; seed++) {
            network = new SimulatedNetwork(seed);
            network.garble(2 + seed % 20);
            Side left = new Side("left", "ab");
            Side right = new Side("right", "ab");
            left.postOfEachKind(right, memory);
            right.postOfEachKind(left, memory);

            for (int polls = 0; polls < 400; polls++) {
                sides.forEach(Side::poll);
            }
            sides.forEach(side -> side.host.revoke());
            sides.forEach(Side::poll);

            assertThat(sides).as("with the seed %d", seed).allMatch(side -> side.open == 0);
            closeAll();
        }
    }

    private void until(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            sides.forEach(Side::poll);
            assertThat(Thread.interrupted()).as("timed out").isFalse();
        }
    }

    /** An endpoint that only counts its operations. */
    private final class Side {
        final SimulatedHost host;
        final Endpoint endpoint;
        int open;
        int failures;

        private final AddressVector peers;
        private final CompletionQueue queue;

        Side(String name, String paths) {
            host = new SimulatedHost(network, name, paths);
            peers = host.domain.openAddressVector();
            queue = host.domain.openCompletionQueue();
            endpoint = host.domain.openEndpoint(
                    EndpointOptions.on(queue).peers(peers).build());
            sides.add(this);
        }

        void send(byte[] message, Side to, int flags) {
            count(endpoint.send(message, 0, message.length, peers.insert(to.endpoint.address()), 0, 0, flags, 1));
        }

        void receive(byte[] buffer) {
            count(endpoint.receiveTagged(buffer, 0, buffer.length, AddressVector.ANY, 0, -1, 1));
        }

        void postOfEachKind(Side other, MemorySegment memory) {
            long peer = peers.insert(other.endpoint.address());
            long key =
                    other.host.domain.register(memory, RegionOptions.READ_WRITE).key();
            for (int size : new int[] {8, 40_000, 0}) {
                receive(new byte[size]);
                send(new byte[size], other, size == 8 ? ACKNOWLEDGED : Flags.TAGGED);
                count(endpoint.write(memory, 0, size, peer, 0, key, 1));
                count(endpoint.read(memory, 0, size, peer, 0, key, 1));
                count(endpoint.fetchAtomic(
                        AtomicOperation.SUM, AtomicType.UINT64, 1, memory, 0, memory, 8, peer, 0, key, Flags.FENCE, 1));
            }
        }

        void poll() {
            queue.poll(completion -> {
                // A garbled write may seem to have data, which is reported with no context.
                open -= (int) completion.context();
                failures += completion.error() == null ? 0 : 1;
            });
        }

        private void count(boolean accepted) {
            assertThat(accepted).isTrue();
            open++;
        }
    }
}
