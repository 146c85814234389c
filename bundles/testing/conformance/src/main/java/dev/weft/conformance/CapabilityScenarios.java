package dev.weft.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.weft.api.AddressVector;
import dev.weft.api.Capability;
import dev.weft.api.CompletionQueue;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The least that each capability of messages means, on any type of endpoint. */
@Scenario(needs = {Capability.MESSAGE, Capability.SEND, Capability.RECEIVE})
final class CapabilityScenarios extends Scenarios {
    CapabilityScenarios(Lab lab) {
        super(lab);
    }

    @Scenario(needs = Capability.LOCAL_PEERS)
    void untaggedMessagesOfEverySizeTravelBothWays() {
        IntStream edges =
                IntStream.rangeClosed(7, 21).flatMap(bit -> IntStream.of((1 << bit) - 1, 1 << bit, (1 << bit) + 1));
        for (int size :
                possible(IntStream.concat(IntStream.rangeClosed(0, 66), edges).toArray())) {
            assertDelivers(sender, receiver, size);
            assertDelivers(receiver, sender, size);
        }
    }

    /** As much as one host can show: the address names nothing that only this host knows. */
    @Scenario(needs = Capability.REMOTE_PEERS)
    void addressIsAnIpAddressAndAPort() {
        URI address = URI.create(receiver.endpoint().address().text().replaceFirst("^\\w+", "ip"));
        assertThat(InetAddress.ofLiteral(address.getHost())).matches(host -> !host.isAnyLocalAddress());
        assertThat(address.getPort()).isPositive();
    }

    @Scenario
    void longMessageIsCutAndTheNextIsUnharmed() {
        for (int size : possible(100, 20_000, LARGE)) {
            byte[] message = lab.bytes(size);
            byte[] buffer = receiver.receiveUntagged(size / 3, 1);
            sender.sendUntagged(message, receiver, Flags.NONE, 2);
            Done cut = lab.next(receiver);
            assertThat(cut.code()).isEqualTo(ErrorCode.TRUNCATED);
            assertThat(cut.messageLength()).isEqualTo(size);
            assertSame(MemorySegment.ofArray(buffer), Arrays.copyOf(message, size / 3));
            lab.next(sender).succeeded();
            assertDelivers(sender, receiver, 8);
        }
    }

    @Scenario
    void sendsAndReceivesCompleteInQueuesOfTheirOwn() {
        CompletionQueue receives = receiver.domain().openCompletionQueue();
        reopen(UnaryOperator.identity(), options -> options.receives(receives));
        receiver.receiveUntagged(1, 1);
        sender.sendUntagged(new byte[1], receiver, Flags.NONE, 2);
        receiver.sendUntagged(new byte[1], sender, Flags.NONE, 3);

        List<Long> received = new ArrayList<>();
        lab.pollUntil(() -> receives.poll(done -> received.add(done.context())) > 0);
        assertThat(received).containsExactly(1L);
        assertThat(lab.next(receiver).succeeded().context()).isEqualTo(3);
    }

    @Scenario(needs = Capability.TAGGED)
    void tagPicksTheReceive() {
        List<byte[]> buffers = List.of(receiver.receive(1, 1, 1), receiver.receive(1, tag(-1), 2));
        sender.send(new byte[] {20}, receiver, tag(-1), 0);
        sender.send(new byte[] {10}, receiver, 1, 0);
        assertThat(lab.next(receiver, 2))
                .extracting(Done::context, Done::tag)
                .containsExactlyInAnyOrder(tuple(1L, 1L), tuple(2L, tag(-1)));
        assertThat(buffers).containsExactly(new byte[] {10}, new byte[] {20});
    }

    @Scenario(needs = Capability.REMOTE_DATA)
    void dataReachesTheCompletion() {
        long from = receiver.peer(sender);
        for (int size : possible(0, 20_000, LARGE)) {
            receiver.receiveUntagged(size, 1);
            sender.endpoint().send(new byte[size], 0, size, sender.peer(receiver), 0, ~size, Flags.DATA, 2);
            assertThat(lab.next(receiver)).isEqualTo(Done.success(1, Flags.RECEIVE | Flags.DATA, size, 0, ~size, from));
        }
    }

    @Scenario(needs = {Capability.SOURCE, Capability.UNKNOWN_SOURCE})
    void completionGivesTheSendersAddressUntilItHasANumber() {
        receiver.peer(receiver);
        receiver.receiveUntagged(1, 0);
        sender.sendUntagged(new byte[1], receiver, Flags.NONE, 0);
        assertThat(lab.next(receiver))
                .extracting(Done::peer, Done::unknownSource)
                .containsExactly(AddressVector.UNKNOWN, sender.endpoint().address());

        long number = receiver.peer(sender);
        receiver.receiveUntagged(1, 0);
        sender.sendUntagged(new byte[1], receiver, Flags.NONE, 0);
        assertThat(lab.next(receiver))
                .extracting(Done::peer, Done::unknownSource)
                .containsExactly(number, null);
    }

    @Scenario(needs = Capability.SOURCE)
    void completionNamesASenderThatWasInsertedBeforeOrAfterTheEndpointOpened() {
        long early = receiver.peer(sender);
        receiver.reopen(UnaryOperator.identity());
        Node late = lab.node();
        for (Node from : List.of(sender, late)) {
            long number = from.equals(late) ? receiver.peer(late) : early;
            receiver.receiveUntagged(1, 0);
            from.sendUntagged(new byte[1], receiver, Flags.NONE, 0);
            assertThat(lab.next(receiver).succeeded().peer()).isEqualTo(number);
        }
    }

    @Scenario(needs = Capability.DIRECTED_RECEIVE)
    void receiveThatNamesItsSourceLetsOthersPass() {
        Node other = lab.node();
        receiver.endpoint().receive(new byte[1], 0, 1, receiver.peer(other), 1);
        assertDelivers(sender, receiver, 1);
        other.sendUntagged(new byte[1], receiver, Flags.NONE, 0);
        assertThat(lab.next(receiver).succeeded().context()).isOne();
    }

    @Scenario
    void closeCancelsEachReceiveOnce() {
        LongStream.range(0, 3).forEach(context -> receiver.receiveUntagged(1, context));
        receiver.endpoint().close();
        receiver.endpoint().close();
        receiver.poll();
        assertThat(receiver.done()).extracting(Done::context).containsExactlyInAnyOrder(0L, 1L, 2L);
        assertThat(receiver.done()).extracting(Done::code).containsOnly(ErrorCode.CANCELLED);
    }

    @Scenario
    void waitLastsItsTimeoutUnlessASignalOrTheCloseEndsIt() throws InterruptedException {
        CompletionQueue queue = receiver.queue();
        long start = System.nanoTime();
        assertThat(queue.await(_ -> {}, Duration.ofMillis(50))).isZero();
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(50));

        Executor soon = CompletableFuture.delayedExecutor(10, TimeUnit.MILLISECONDS);
        soon.execute(queue::signal);
        assertThat(queue.await(_ -> {}, Duration.ofDays(1))).isZero();
        soon.execute(receiver.domain()::close);
        assertThatThrownBy(() -> queue.await(_ -> {}, Duration.ofDays(1))).isInstanceOf(IllegalStateException.class);
    }

    @Scenario
    void sleeperIsWokenByAMessage() throws InterruptedException {
        Node waker = lab.automaticNode();
        lab.link(waker, receiver);
        for (int round = 0; round < 3; round++) {
            receiver.receiveUntagged(1, round);
            CompletableFuture.delayedExecutor(10, TimeUnit.MILLISECONDS)
                    .execute(() -> waker.sendUntagged(new byte[1], receiver, Flags.NONE, 0));
            assertThat(receiver.await().succeeded().context()).isEqualTo(round);
        }
    }
}
