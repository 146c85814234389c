package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.weft.api.AddressVector;
import dev.weft.api.CompletionHandler;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointType;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import dev.weft.api.Progress;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Long silences, floods, and very many of everything. */
@Timeout(120)
class EnduranceIT {
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    /** All providers sit out the same silence. Meanwhile each has a first message waiting for a peer that sleeps. */
    @Test
    void idleProcessesSleepAndStillAnswerAndASleepersFirstMessageWaitsForIt() throws Exception {
        Duration silence = Duration.ofSeconds(4);
        Map<Setup, Server> servers = new EnumMap<>(Setup.class);
        for (Setup setup : Setup.inJava().toList()) {
            servers.put(setup, keep(new Server(setup)));
        }
        List<Callable<?>> answers = new ArrayList<>();
        List<Runnable> awakenings = new ArrayList<>();
        for (Setup setup : Setup.inJava().toList()) {
            Lab lab = keep(setup.lab());
            Node node = lab.node();
            Server server = servers.get(setup);
            long peer = server.peerOf(node);
            answers.add(() -> {
                node.endpoint().inject(MemorySegment.ofArray(new long[] {5}), 0, 8, peer);
                return assertThat(server.ask("receive 1 8")).as("%s", setup).isEqualTo("5");
            });
            answers.getLast().call();
            awakenings.add(sendToSleeper(lab));
        }
        // The JIT may still be busy with a server's start, so a server that was not quiet is watched again.
        // The bound catches a thread that spins or naps briefly. On a slow guest the ticks alone take about 1%.
        Map<Setup, Server> restless = new EnumMap<>(servers);
        for (int watch = 0; watch < 4 && !restless.isEmpty(); watch++) {
            Map<Server, Duration> allowed = new HashMap<>();
            restless.values()
                    .forEach(server -> allowed.put(server, processorTime(server).plus(silence.dividedBy(25))));
            Thread.sleep(silence);
            restless.values().removeIf(server -> processorTime(server).compareTo(allowed.get(server)) <= 0);
        }
        assertThat(restless.keySet()).as("those that use over 4% of a core").isEmpty();
        for (Callable<?> answer : answers) {
            answer.call();
        }
        awakenings.forEach(Runnable::run);
    }

    @ParameterizedTest
    @MethodSource("dev.weft.standalone.Setup#reliable")
    void gibibyteOfferedToASmallHeapIsHeldBackWhileAnotherPeerWorksAndThenDrains(Setup setup) throws Exception {
        int size = 32 << 10;
        int count = (1 << 30) / size;
        Server server = keep(new Server(List.of("-Xmx64m", "-XX:+ExitOnOutOfMemoryError"), setup));
        Lab lab = keep(setup.lab());
        Node node = lab.node();
        long peer = server.peerOf(node);
        Flood flood = new Flood(node, peer, size);
        while (flood.advance(count, Duration.ofMillis(200))) {}
        assertThat((long) flood.posted * size).as("bytes accepted").isLessThan(100 << 20);

        Node other = lab.unpolledNode(UnaryOperator.identity());
        long otherPeer = server.peerOf(other);
        other.endpoint().read(new byte[1 << 20], 0, 1 << 20, otherPeer, 0, server.key(), Flags.NONE, 0);
        other.await().succeeded();

        server.process.writeLine("receive " + count + " " + size);
        while (flood.completed < count) {
            assertThat(flood.advance(count, Duration.ofSeconds(30)))
                    .as("progress")
                    .isTrue();
        }
        assertThat(server.process.readLine()).isEqualTo("0");
    }

    @ParameterizedTest
    @MethodSource("dev.weft.standalone.Setup#inJava")
    void tenMillionSendsLeaveNothingBehind(Setup setup) {
        Lab lab = keep(new Lab(
                Platform.registry(), () -> Platform.fastest(setup.provider).endpointType(setup.type)));
        Node sender = lab.node();
        Node receiver = lab.node();
        lab.link(sender, receiver);
        exchange(sender, receiver, 1000);
        long before = heapInUse();
        exchange(sender, receiver, 10_000_000);
        assertThat(heapInUse() - before).as("bytes gained").isLessThan(4 << 20);
    }

    @ParameterizedTest
    @MethodSource("dev.weft.standalone.Setup#inJava")
    void thousandEndpointsCancelTheirReceivesAndLeaveNothingBehind(Setup setup) throws IOException {
        closeEndpointsWithReceives(setup, 1000);
    }

    void closeEndpointsWithReceives(Setup setup, int rounds) throws IOException {
        Lab lab = keep(setup.lab());
        Node node = lab.node();
        Node other = lab.node();
        Leftovers before = null;
        long heapBefore = 0;
        for (int round = 0; round <= rounds; round++) {
            lab.link(node, other);
            IntStream.range(0, 3).forEach(context -> node.receiveUntagged(20_000, context));
            node.endpoint().close();
            assertThat(lab.next(node, 3)).extracting(Done::code).containsOnly(ErrorCode.CANCELLED);
            Stream.of(node, other).forEach(each -> each.reopen(UnaryOperator.identity()));
            if (round == 0) {
                before = Leftovers.now();
                heapBefore = heapInUse();
            }
        }
        Leftovers earlier = before;
        lab.pollUntil(() -> assertDoesNotThrow(Leftovers::now).beyond(earlier).isEmpty());
        assertThat(heapInUse() - heapBefore).as("bytes gained").isLessThan(4 << 20);
    }

    @ParameterizedTest
    @MethodSource("dev.weft.standalone.Setup#inJava")
    void sendRacingWithTwoClosesThrowsOnlyThatItIsClosed(Setup setup) throws Exception {
        raceSendsWithCloses(setup, setup == Setup.SHM ? 10_000 : 500);
    }

    void raceSendsWithCloses(Setup setup, int rounds) throws Exception {
        Lab lab = keep(new Lab(
                Platform.registry(), () -> Platform.fastest(setup.provider).endpointType(setup.type)));
        Node node = lab.node();
        Node other = lab.node();
        ExecutorService closers = keep(Executors.newFixedThreadPool(2));
        byte[] message = new byte[8];
        for (int round = 0; round < rounds; round++) {
            lab.link(node, other);
            Endpoint endpoint = node.endpoint();
            long peer = node.peer(other);
            List<Future<?>> closes = List.of(closers.submit(endpoint::close), closers.submit(endpoint::close));
            int accepted = 0;
            try {
                while (true) {
                    accepted += endpoint.send(message, 0, 8, peer, 0) ? 1 : 0;
                    LockSupport.parkNanos(accepted % 16 == 0 ? 1000 : 0); // or on one core the closers would wait long
                }
            } catch (IllegalStateException e) {
                assertThat(e).hasMessage("the endpoint is closed");
            }
            for (Future<?> close : closes) {
                close.get();
            }
            node.poll();
            assertThat(node.done()).hasSize(accepted);
            node.reopen(UnaryOperator.identity());
            other.poll();
            if (setup.type == EndpointType.CONNECTED || round % 100 == 0) {
                other.reopen(UnaryOperator.identity()); // to be rid of the messages
            }
        }
    }

    /** Returns what wakes the peer, and checks that the message then arrives. */
    private static Runnable sendToSleeper(Lab lab) {
        Node early = lab.node();
        Node sleeper = lab.unpolledNode(hints -> hints.progress(Progress.MANUAL));
        lab.link(early, sleeper);
        early.sendUntagged(new byte[] {9}, sleeper, Flags.NONE, 0);
        return () -> {
            byte[] buffer = sleeper.receiveUntagged(1, 0);
            assertDoesNotThrow(sleeper::await).succeeded();
            assertThat(buffer).containsExactly(9);
            lab.pollUntil(() -> {
                sleeper.poll();
                return !early.done().isEmpty();
            });
            lab.next(early).succeeded();
        };
    }

    /** In batches so small that not even a datagram is lost. */
    private static void exchange(Node sender, Node receiver, int count) {
        int batch = 125;
        byte[] buffer = new byte[8];
        long peer = sender.peer(receiver);
        receiver.peer(sender);
        CompletionHandler check = done -> {
            if (done.error() != null) {
                throw done.error();
            }
        };
        for (int sent = 0; sent < count; sent += batch) {
            for (int i = 1; i <= batch; i++) {
                receiver.endpoint().receive(buffer, 0, 8, AddressVector.ANY, 0);
                sender.endpoint().send(buffer, 0, 8, peer, 0, 0, i < batch ? Flags.MORE : Flags.NONE, 0);
            }
            for (int ended = 0; ended < 2 * batch; ) {
                ended += receiver.queue().poll(check) + sender.queue().poll(check);
                assertThat(Thread.interrupted()).as("timed out").isFalse();
            }
        }
    }

    private <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }

    private static Duration processorTime(Server server) {
        return server.process.handle().info().totalCpuDuration().orElseThrow();
    }

    private static long heapInUse() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    /** Numbered messages, as many at once as the endpoint takes. */
    private static final class Flood {
        private final Deque<Integer> freeSlots = new ArrayDeque<>();
        private final MemorySegment slots;
        private final Node node;
        private final long peer;
        private final int size;
        int posted;
        int completed;

        Flood(Node node, long peer, int size) {
            this.node = node;
            this.peer = peer;
            this.size = size;
            IntStream.range(0, 256).forEach(freeSlots::add);
            slots = Arena.ofAuto().allocate((long) size * freeSlots.size(), 8);
        }

        /** Returns whether any send completed in time. */
        boolean advance(int count, Duration patience) throws InterruptedException {
            for (; posted < count && !freeSlots.isEmpty(); posted++) {
                int slot = freeSlots.pop();
                slots.set(ValueLayout.JAVA_LONG, (long) slot * size, posted);
                assertThat(node.endpoint().send(slots, (long) slot * size, size, peer, slot))
                        .isTrue();
            }
            int ended = node.queue()
                    .await(
                            done -> freeSlots.push(
                                    (int) Done.of(done).succeeded().context()),
                            patience);
            completed += ended;
            return ended > 0;
        }
    }
}
