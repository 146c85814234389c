package dev.weft.conformance;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.Capability;
import dev.weft.api.Endpoint;
import dev.weft.api.Flags;
import dev.weft.api.Guarantee;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Blocking waits, automatic progress and threads. */
abstract class WaitingScenarios extends Scenarios {
    private static final Duration FOREVER = Duration.ofSeconds(Long.MAX_VALUE);

    WaitingScenarios(Lab lab) {
        super(lab);
    }

    @Test
    void waitOnAnEmptyQueueLastsItsTimeout() throws InterruptedException {
        long start = System.nanoTime();
        assertThat(receiver.queue().await(_ -> {}, Duration.ofMillis(200))).isZero();
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(200));
    }

    @Test
    void signalInterruptAndCloseEachWakeAWait() throws InterruptedException {
        assertThat(outcomeOfWait(_ -> receiver.queue().signal())).isEqualTo(0);
        assertThat(outcomeOfWait(Thread::interrupt)).isInstanceOf(InterruptedException.class);
        assertThat(outcomeOfWait(_ -> receiver.close())).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void oneSignalEndsEveryWait() throws InterruptedException, ExecutionException {
        Node shared = lab.automaticNode();
        Callable<Integer> wait = () -> shared.queue().await(_ -> {}, FOREVER);
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            List<Future<Integer>> waits = List.of(threads.submit(wait), threads.submit(wait));
            Thread.sleep(300);
            shared.queue().signal();
            assertThat(waits.get(0).get() + waits.get(1).get()).isZero();
        }
    }

    @Test
    void interruptsLoseNoMessage() throws InterruptedException {
        Thread self = Thread.currentThread();
        Thread pest = Thread.ofPlatform().start(() -> {
            while (!Thread.interrupted()) {
                self.interrupt();
                LockSupport.parkNanos(20_000);
            }
        });
        try {
            for (int i = 0; i < 40; i++) {
                Node node = lab.node();
                node.send(new byte[1], receiver, 1, 0);
                receiver.receive(1, 1, 0);
                lab.next(receiver).succeeded();
                lab.close(node);
            }
        } finally {
            pest.interrupt();
            while (pest.isAlive()) {
                Thread.onSpinWait();
            }
            Thread.interrupted();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {8, LARGE})
    void sleepersAreWokenByEveryMessage(int size) throws InterruptedException, ExecutionException {
        int rounds = 200;
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Future<Integer> echoed = threads.submit(() -> exchange(receiver, sender, size, rounds, false));
            assertThat(exchange(sender, receiver, size, rounds, true)).isEqualTo(rounds);
            assertThat(echoed.get()).isEqualTo(rounds);
        }
    }

    @Test
    void automaticProgressFinishesACrossSendWithOneSideWaitingAtATime() throws InterruptedException {
        Node one = lab.automaticNode();
        Node other = lab.automaticNode();
        byte[] message = lab.bytes(8 << 20);
        one.send(message, other, 1, 0);
        other.send(message, one, 1, 0);
        List<byte[]> buffers = List.of(one.receive(message.length, 1, 0), other.receive(message.length, 1, 0));

        for (Node node : List.of(one, one, other, other)) {
            node.await().succeeded();
        }
        assertThat(buffers).allMatch(buffer -> Arrays.equals(buffer, message));
    }

    @Test
    void burstLeavesWithoutAnotherCall() throws InterruptedException {
        Node listener = lab.automaticNode();
        sender.send(new byte[1], listener, 1, 0);
        lab.next(sender).succeeded();
        byte[] message = new byte[1];
        long peer = sender.peer(listener);
        for (int i = 0; i < 500; i++) {
            assertThat(sender.endpoint().injectTagged(message, 0, 1, peer, 1)).isTrue();
        }

        for (int i = 0; i <= 500; i++) {
            listener.receive(1, 1, i);
            assertThat(listener.await().succeeded().context()).isEqualTo(i);
        }
    }

    @Test
    void threadsShareASafeEndpointAndEachKeepsItsOrder() throws InterruptedException {
        relyOn(Guarantee.WILDCARDS);
        relyOn(Capability.REMOTE_DATA);
        int threads = 4;
        int each = 20_000;
        Node shared = lab.automaticNode();
        Node listener = lab.automaticNode();
        long peer = shared.peer(listener);
        try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
            for (int thread = 0; thread < threads; thread++) {
                int tag = thread;
                pool.execute(() -> {
                    for (int number = 0; number < each; number++) {
                        while (!shared.endpoint()
                                .send(new byte[8], 0, 8, peer, tag, number, Flags.TAGGED | Flags.DATA, 0)) {
                            shared.queue().poll(_ -> {});
                        }
                        shared.queue().poll(_ -> {});
                    }
                });
            }
            long[] next = new long[threads];
            for (int i = 0; i < threads * each; i++) {
                listener.receive(8, ANY, 0, -1, 0);
                Done done = listener.await().succeeded();
                assertThat(done.data()).isEqualTo(next[(int) done.tag()]++);
            }
        }
    }

    @Test
    void handlerMayPostAndOneThatThrowsLosesNoOtherCompletion() {
        Endpoint endpoint = receiver.endpoint();
        LongStream.range(0, 3).forEach(context -> receiver.receive(1, 1, context));
        LongStream.range(0, 3).forEach(endpoint::cancel);

        assertThatThrownBy(() -> receiver.queue().poll(done -> {
                    LongStream.range(3, 200).forEach(context -> receiver.receive(1, 1, context));
                    LongStream.range(3, 200).forEach(endpoint::cancel);
                    throw new ArithmeticException("at " + done.context());
                }))
                .hasMessage("at 0");
        assertThat(lab.next(receiver, 199).stream().mapToLong(Done::context).toArray())
                .isEqualTo(LongStream.range(1, 200).toArray());
    }

    /** Takes turns with the other side, with pauses on both sides of the time after which a wait sleeps. */
    private static int exchange(Node self, Node other, int size, int rounds, boolean starts)
            throws InterruptedException {
        Random pauses = new Random(size);
        int received = 0;
        for (int turn = starts ? 0 : 1; turn < 2 * rounds + (starts ? 0 : 1); turn++) {
            if (turn % 2 == 0) {
                LockSupport.parkNanos(pauses.nextInt(200_000));
                self.send(new byte[size], other, 1, 0);
            } else {
                self.receive(size, 1, 0);
                received++;
            }
            self.await().succeeded();
        }
        return received;
    }

    private Object outcomeOfWait(Consumer<Thread> disturb) throws InterruptedException {
        FutureTask<Integer> wait = new FutureTask<>(() -> receiver.queue().await(_ -> {}, FOREVER));
        Thread waiter = Thread.ofPlatform().start(wait);
        Thread.sleep(50);
        disturb.accept(waiter);
        try {
            return wait.get();
        } catch (ExecutionException e) {
            return requireNonNull(e.getCause());
        }
    }
}
