package dev.weft.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.Capability;
import dev.weft.api.Counted;
import dev.weft.api.Counter;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import dev.weft.api.Guarantee;
import dev.weft.api.MemoryRegion;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Counters, and completions that are left out. */
final class CounterScenarios extends OneSidedScenarios {
    private final Counter here;
    private final Counter there;

    CounterScenarios(Lab lab) {
        super(lab);
        here = sender.domain().openCounter();
        there = receiver.domain().openCounter();
    }

    @Scenario
    void sendsInjectsAndReceivesAreCountedAndFailuresApart() {
        reopen(options -> options.count(here, Counted.SENDS), options -> options.count(there, Counted.RECEIVES));
        int[] sizes = possible(0, 1000, LARGE);
        IntStream.of(sizes).forEach(size -> assertDelivers(sender, receiver, size));
        receiver.receiveUntagged(1, 0);
        sender.sendUntagged(new byte[2], receiver, Flags.INJECT, 0);
        assertThat(lab.next(receiver).code()).isEqualTo(ErrorCode.TRUNCATED);
        assertDelivers(receiver, sender, 1);

        lab.pollUntil(() -> here.value() == sizes.length + 1);
        assertThat(List.of(here.errors(), there.value(), there.errors())).containsExactly(0L, (long) sizes.length, 1L);
        assertThatThrownBy(here::close).hasMessageContaining("in use");
    }

    @Scenario
    void selectiveEndpointReportsOnlyFailuresAndWhatAsksForIt() {
        reopen(
                options -> options.selectiveSends().count(here, Counted.SENDS),
                options -> options.selectiveReceives().count(there, Counted.RECEIVES));
        long expected = 0;
        for (int size : possible(8, LARGE)) {
            for (int flags : new int[] {Flags.NONE, Flags.COMPLETION}) {
                receiver.endpoint().receive(new byte[size], 0, size, ANY, 0, 0, flags, flags);
                sender.sendUntagged(new byte[size], receiver, flags, flags);
                long count = ++expected;
                lab.pollUntil(() -> here.value() == count && there.value() == count);
            }
            assertThat(lab.next(sender))
                    .extracting(Done::context, Done::flags)
                    .containsExactly((long) Flags.COMPLETION, Flags.SEND);
            assertThat(lab.next(receiver))
                    .extracting(Done::context, Done::flags)
                    .containsExactly((long) Flags.COMPLETION, Flags.RECEIVE);
        }
        relyOn(Guarantee.CANCELLING);
        receiver.receiveUntagged(1, 5);
        receiver.endpoint().cancel(5);
        assertThat(lab.next(receiver).code()).isEqualTo(ErrorCode.CANCELLED);
        receiver.sendUntagged(new byte[1], sender, Flags.NONE, 6);
        assertThat(lab.next(receiver).succeeded().context()).isEqualTo(6);
    }

    @Scenario
    void injectCompletesIfItAsksTo() {
        sender.sendUntagged(new byte[1], receiver, Flags.INJECT, 1);
        sender.sendUntagged(new byte[1], receiver, Flags.INJECT | Flags.COMPLETION, 2);
        assertThat(lab.next(sender).succeeded().context()).isEqualTo(2);
    }

    @Scenario
    void waitEndsAtItsThresholdItsTimeoutOrAnError() throws InterruptedException {
        reopen(UnaryOperator.identity(), options -> options.count(there, Counted.RECEIVES));
        Node waker = lab.automaticNode();
        lab.link(waker, receiver);
        there.set(10, 0);
        assertThat(there.await(11, Duration.ofMillis(10))).isFalse();

        Executor soon = CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS);
        receiver.receiveUntagged(1, 0);
        soon.execute(() -> waker.sendUntagged(new byte[1], receiver, Flags.NONE, 0));
        assertThat(there.await(11, Duration.ofDays(1))).isTrue();
        soon.execute(() -> there.add(5, 0));
        assertThat(there.await(16, Duration.ofDays(1))).isTrue();

        receiver.receiveUntagged(0, 0);
        Thread failures = Thread.ofPlatform().start(() -> {
            for (; !Thread.interrupted(); LockSupport.parkNanos(5_000_000)) {
                there.add(0, 1);
            }
        });
        assertThat(there.await(17, Duration.ofDays(1))).isFalse();
        failures.interrupt();
        failures.join();
    }

    @Scenario(needs = {Capability.RMA, Capability.RMA_EVENT})
    void readsAndWritesAreCountedOnBothSides(Backing backing) {
        List<Counter> counters = countAccesses();
        MemoryRegion region = region(backing, LARGE);
        for (int size : new int[] {8, 8, 8, LARGE}) {
            postWrite(new byte[size], region, 0, size == 8 ? Flags.INJECT : Flags.NONE, 0);
            postWrite(new byte[size], region, 0, Flags.NONE, 0);
            postRead(size, region, 0, Flags.NONE, 0);
            lab.glance();
        }
        assertCounts(counters, 4, 8);
        assertThat(sender.done()).isEmpty();
        assertThat(receiver.done()).isEmpty();

        postWrite(new byte[8], region, -1, Flags.NONE, 7);
        assertThat(lab.next(sender))
                .extracting(Done::context, done -> done.error() != null)
                .containsExactly(7L, true);
        assertThat(here.errors()).isOne();
        assertCounts(counters, 4, 8);
    }

    @Scenario(needs = {Capability.ATOMIC, Capability.RMA_EVENT})
    void atomicThatFetchesCountsAsAReadAndAnotherAsAWrite(Backing backing) {
        List<Counter> counters = countAccesses();
        MemoryRegion region = region(backing, 8);
        for (int round = 1; round <= 3; round++) {
            postAdd(sender, 1, region, Backing.HEAP.allocate(sender, 8), Flags.NONE, 0);
            postAdd(sender, 1, region, null, Flags.NONE, 0);
            postAdd(sender, 1, region, null, Flags.INJECT, 0);
            assertCounts(counters, round, 2L * round);
        }
    }

    @Scenario(needs = Capability.RMA)
    void initiatorAloneCountsWhatTheTargetMayNeverSee() {
        reopen(
                options -> options.selectiveSends().count(here, Counted.READS, Counted.WRITES),
                UnaryOperator.identity());
        MemoryRegion region = region(Backing.DOMAIN, 8);
        for (int round = 1; round <= 5; round++) {
            postWrite(new byte[8], region, 0, Flags.INJECT, 0);
            postRead(8, region, 0, Flags.COMPLETION, round);
            assertThat(lab.next(sender).succeeded().context()).isEqualTo(round);
            long count = 2L * round;
            lab.pollUntil(() -> here.value() == count);
        }
    }

    /** Returns the counters of reads and writes here, and then there. */
    private List<Counter> countAccesses() {
        Counter reads = sender.domain().openCounter();
        Counter remoteReads = receiver.domain().openCounter();
        reopen(
                options -> options.selectiveSends().count(reads, Counted.READS).count(here, Counted.WRITES),
                options -> options.count(remoteReads, Counted.REMOTE_READS).count(there, Counted.REMOTE_WRITES));
        return List.of(reads, here, remoteReads, there);
    }

    private void assertCounts(List<Counter> counters, long reads, long writes) {
        lab.pollUntil(() -> counters.stream().mapToLong(Counter::value).sum() >= 2 * (reads + writes));
        assertThat(counters).extracting(Counter::value).containsExactly(reads, writes, reads, writes);
    }
}
