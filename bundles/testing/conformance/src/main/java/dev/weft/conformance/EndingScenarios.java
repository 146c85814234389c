package dev.weft.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.Capability;
import dev.weft.api.ErrorCode;
import dev.weft.api.Guarantee;
import dev.weft.api.Progress;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Closing, here and at the peer. */
abstract class EndingScenarios extends Scenarios {
    EndingScenarios(Lab lab) {
        super(lab);
    }

    @Test
    void closeCancelsEachOutstandingOperationOnce() {
        relyOn(Guarantee.WAITING_AT_THE_SENDER);
        sender.send(new byte[LARGE], receiver, 1, 1);
        sender.receive(1, 2, 2);
        lab.settle();
        sender.endpoint().close();
        sender.endpoint().close();
        lab.settle();

        assertThat(sender.done()).extracting(Done::context).containsExactlyInAnyOrder(1L, 2L);
        assertThat(sender.done()).extracting(Done::code).containsOnly(ErrorCode.CANCELLED);
        assertThatThrownBy(() -> sender.receive(1, 1, 1)).hasMessage("the endpoint is closed");
    }

    @Test
    void queueAndVectorStayWhileAnEndpointUsesThem() {
        assertThatThrownBy(sender.queue()::close).hasMessageContaining("in use");
        assertThatThrownBy(sender.peers()::close).hasMessageContaining("in use");
        assertThatThrownBy(() -> sender.domain().openEndpoint(receiver.peers(), sender.queue()))
                .hasMessageContaining("another domain");

        sender.endpoint().close();
        sender.queue().close();
        sender.peers().close();
        assertThatThrownBy(sender::poll).hasMessageContaining("closed");
        assertThatThrownBy(() -> sender.peer(receiver)).hasMessageContaining("closed");
    }

    @Test
    void messagesInjectedJustBeforeCloseArrive() throws InterruptedException {
        Node listener = lab.automaticNode();
        long from = source(listener, sender);
        for (int i = 0; i < 500; i++) {
            assertThat(sender.endpoint().injectTagged(new byte[1000], 0, 1000, sender.peer(listener), i))
                    .isTrue();
        }
        lab.close(sender);

        for (int i = 0; i < 500; i++) {
            listener.receive(1000, from, i, offer().keeps(Guarantee.WILDCARDS) ? -1 : 0, 0);
            assertThat(listener.await().succeeded().tag()).isEqualTo(i);
        }
    }

    @Test
    void operationsOnAClosedPeerFailAndOthersCarryOn() {
        relyOn(Guarantee.WAITING_AT_THE_SENDER);
        relyOn(Guarantee.NOTICE_OF_LOSS);
        Node other = lab.node();
        sender.send(new byte[LARGE], receiver, 1, 1);
        sender.receive(1, sender.peer(receiver), 1, 0, 2);
        sender.receive(1, 1, 3);
        lab.settle();
        lab.close(receiver);

        List<Done> failed = lab.next(sender, 2);
        assertThat(failed).extracting(Done::context).containsExactlyInAnyOrder(1L, 2L);
        assertThat(failed).extracting(Done::code).containsOnly(ErrorCode.PEER_UNREACHABLE);
        other.send(new byte[1], sender, 1, 0);
        assertThat(lab.next(sender).succeeded().context()).isEqualTo(3);
    }

    @Test
    void peerLearnsOfACloseAlthoughTheDomainNeverPollsAgain() {
        relyOn(Guarantee.NOTICE_OF_LOSS);
        Node silent = lab.unpolledNode(hints -> hints.progress(Progress.MANUAL));
        sender.receive(1, sender.peer(silent), 1, 0, 1);
        lab.settle();
        silent.endpoint().close();

        assertThat(lab.next(sender).code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
    }

    @Test
    void peerThatWasNeverReachedFailsEveryKindOfOperation() {
        long gone = sender.peer(receiver);
        lab.close(receiver);
        boolean directed = has(Capability.DIRECTED_RECEIVE);
        // Without that guarantee only a later send finds out, and background progress could fail an earlier one too
        // soon.
        boolean receivesFirst = !lab.offer().keeps(Guarantee.NOTICE_OF_LOSS);
        for (int attempt = 0; attempt < 2; attempt++) {
            if (directed && receivesFirst) {
                sender.receive(1, gone, 1, 0, 2);
            }
            sender.endpoint().inject(new byte[1], 0, 1, gone);
            sender.endpoint().send(new byte[1], 0, 1, gone, 1);
            if (directed && !receivesFirst) {
                sender.receive(1, gone, 1, 0, 2);
            }
            assertThat(lab.next(sender, directed ? 3 : 2)).allSatisfy(done -> {
                assertThat(done.code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
                assertThat(done.peer()).isEqualTo(gone);
                assertThat(done.error())
                        .hasMessageContaining(receiver.endpoint().address().toString());
            });
        }
    }

    @Test
    void largeMessageThatWasLostFailsItsReceiveRatherThanLetTheNextTakeItsPlace() {
        relyOn(Guarantee.WAITING_AT_THE_SENDER);
        sender.send(new byte[LARGE], receiver, 1, 1);
        sender.send(new byte[1], receiver, 1, 2);
        lab.settle();
        lab.close(sender);
        lab.settle();
        receiver.receive(LARGE, 1, 1);
        receiver.receive(LARGE, 1, 2);

        assertThat(lab.next(receiver).code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
        assertThat(lab.next(receiver).succeeded().length()).isOne();
    }

    @Test
    void closeFromAnotherThreadEndsEverySendOnce() throws InterruptedException {
        Node listener = lab.automaticNode();
        for (int round = 0; round < 30; round++) {
            Node node = lab.unpolledNode(UnaryOperator.identity());
            long peer = node.peer(listener);
            byte[] message = new byte[round % 2 == 0 ? 8 : LARGE];
            AtomicInteger accepted = new AtomicInteger();
            Thread closer = Thread.ofPlatform().start(() -> {
                LockSupport.parkNanos(1_000_000);
                node.endpoint().close();
            });
            assertThatThrownBy(() -> {
                        while (true) {
                            accepted.addAndGet(
                                    node.endpoint().sendTagged(message, 0, message.length, peer, 1, 0) ? 1 : 0);
                            node.poll();
                        }
                    })
                    .hasMessage("the endpoint is closed");
            closer.join();
            node.poll();
            assertThat(node.done()).hasSize(accepted.get());
        }
    }
}
