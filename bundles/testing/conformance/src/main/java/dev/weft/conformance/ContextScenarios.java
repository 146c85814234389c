package dev.weft.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.AddressVector;
import dev.weft.api.Capability;
import dev.weft.api.CompletionQueue;
import dev.weft.api.ContextAttributes;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointOptions;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import dev.weft.api.Guarantee;
import dev.weft.api.Hints;
import dev.weft.api.Limit;
import dev.weft.api.ScalableEndpoint;
import dev.weft.api.SharedReceiveContext;
import dev.weft.api.SharedTransmitContext;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Scalable endpoints, and contexts that endpoints share. */
final class ContextScenarios extends Scenarios {
    ContextScenarios(Lab lab) {
        super(lab);
    }

    static Hints.Builder sharing(Hints.Builder hints) {
        ContextAttributes shared = ContextAttributes.NONE.withShared(true);
        return hints.attributes(each -> each.transmit(shared).receive(shared));
    }

    @Scenario(needs = Capability.NAMED_RECEIVE_CONTEXT)
    void messageReachesTheContextThatItNamesAndAllAnswerAsOneSource() {
        List<CompletionQueue> queues =
                Stream.generate(receiver.domain()::openCompletionQueue).limit(3).toList();
        ScalableEndpoint scalable = receiver.domain()
                .openScalableEndpoint(queues.stream()
                        .map(queue -> EndpointOptions.on(queue)
                                .peers(receiver.peers())
                                .build())
                        .toList());
        long peer = sender.peers().insert(scalable.address());
        for (int index : new int[] {2, 0, 1}) {
            for (int size : new int[] {8, LARGE}) {
                byte[] message = lab.bytes(size);
                byte[] relayed = new byte[size];
                Endpoint context = scalable.context(index);
                context.receive(relayed, 0, size, source(receiver, sender), 0);
                sender.endpoint().send(message, 0, size, AddressVector.receiveContext(peer, index), 0);
                lab.pollUntil(() -> queues.get(index).poll(done -> Done.of(done).succeeded()) > 0);
                lab.next(sender).succeeded();

                byte[] back = new byte[size];
                sender.endpoint().receive(back, 0, size, has(Capability.DIRECTED_RECEIVE) ? peer : ANY, 0);
                context.send(relayed, 0, size, receiver.peer(sender), 0);
                lab.pollUntil(() -> queues.get(index).poll(done -> Done.of(done).succeeded()) > 0);
                assertThat(lab.next(sender).succeeded().peer()).isEqualTo(peer);
                assertSame(MemorySegment.ofArray(back), message);
            }
        }
        assertThat(queues).allMatch(queue -> queue.poll(_ -> {}) == 0);
    }

    @Scenario(needs = Capability.NAMED_RECEIVE_CONTEXT)
    void contextThatIsNotThereCannotBeReachedAndCloseEndsAll() {
        EndpointOptions options = receiver.options().build();
        ScalableEndpoint scalable = receiver.domain().openScalableEndpoint(List.of(options, options));
        long peer = sender.peers().insert(scalable.address());
        sender.endpoint().send(new byte[1], 0, 1, AddressVector.receiveContext(peer, 2), 0);
        assertThat(lab.next(sender).code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);

        IntStream.range(0, 2).forEach(index -> scalable.context(index).receive(new byte[1], 0, 1, ANY, index));
        scalable.close();
        assertThat(lab.next(receiver, 2)).extracting(Done::code).containsOnly(ErrorCode.CANCELLED);
        int most = (int) receiver.limits().get(Limit.MOST_RECEIVE_CONTEXTS);
        assertThatThrownBy(() -> receiver.domain().openScalableEndpoint(Collections.nCopies(most + 1, options)))
                .hasMessageContaining("1 to " + most);
    }

    @Scenario(needs = Capability.NAMED_RECEIVE_CONTEXT)
    void peerLivesOnWhenOneOfItsContextsCloses() {
        relyOn(Guarantee.NOTICE_OF_LOSS);
        EndpointOptions options = sender.options().build();
        ScalableEndpoint scalable = sender.domain().openScalableEndpoint(List.of(options, options));
        long peer = receiver.peers().insert(scalable.address());
        IntStream.range(0, 3).forEach(context -> receiver.endpoint().receive(new byte[1], 0, 1, peer, context));

        for (int index : new int[] {1, 0}) {
            scalable.context(index).inject(new byte[1], 0, 1, sender.peer(receiver));
            lab.next(receiver).succeeded();
            scalable.context(index).close();
            lab.glance();
        }
        assertThat(lab.next(receiver).code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
    }

    @Scenario(sharing = true)
    void sharedReceiveThatNamesAPeerEndsWithThatPeer() {
        Node owner = lab.node(ContextScenarios::sharing);
        SharedReceiveContext shared =
                owner.domain().openSharedReceiveContext(owner.options().build());
        owner.reopen(options -> options.sharing(shared));
        shared.receive(new byte[1], 0, 1, owner.peer(sender), 1);
        lab.glance();

        sender.endpoint().close();
        assertThat(lab.next(owner).code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
    }

    @Scenario(sharing = true)
    void sharedReceivesTakeMessagesFromEveryEndpointAndOutliveThem() {
        Node owner = lab.node(ContextScenarios::sharing);
        SharedReceiveContext shared =
                owner.domain().openSharedReceiveContext(owner.options().build());
        EndpointOptions options = owner.options().sharing(shared).build();
        List<Endpoint> endpoints =
                List.of(owner.domain().openEndpoint(options), owner.domain().openEndpoint(options));
        long from = owner.peer(sender);
        for (int size : possible(8, LARGE)) {
            for (Endpoint endpoint : endpoints) {
                byte[] message = lab.bytes(size);
                byte[] buffer = new byte[size];
                sender.endpoint().send(message, 0, size, sender.peers().insert(endpoint.address()), 0);
                if (endpoint.equals(endpoints.getFirst())) {
                    lab.glance();
                }
                shared.receive(buffer, 0, size, from, 1);
                assertThat(lab.next(owner)).isEqualTo(Done.success(1, Flags.RECEIVE, size, 0, 0, from));
                assertSame(MemorySegment.ofArray(buffer), message);
            }
        }
        assertThatThrownBy(() -> endpoints.getFirst().receive(new byte[1], 0, 1, ANY, 0))
                .hasMessageContaining("shared receive context");
        assertThatThrownBy(shared::close).hasMessageContaining("in use");

        LongStream.of(2, 3).forEach(context -> shared.receive(new byte[1], 0, 1, ANY, context));
        endpoints.getFirst().close();
        sender.endpoint()
                .inject(
                        new byte[1],
                        0,
                        1,
                        sender.peers().insert(endpoints.getLast().address()));
        assertThat(lab.next(owner).succeeded().context()).isEqualTo(2);
        endpoints.getLast().close();
        shared.close();
        assertThat(lab.next(owner)).extracting(Done::context, Done::code).containsExactly(3L, ErrorCode.CANCELLED);
    }

    @Scenario(sharing = true)
    void sharedReceiveOfAMessageWhoseEndpointHasClosedStillEnds() {
        relyOn(Guarantee.WAITING_AT_THE_SENDER);
        Node owner = lab.node(ContextScenarios::sharing);
        SharedReceiveContext shared =
                owner.domain().openSharedReceiveContext(owner.options().build());
        owner.reopen(options -> options.sharing(shared));
        sender.send(new byte[LARGE], owner, 1, 0);
        lab.pollUntil(() -> {
            shared.receive(new byte[0], 0, 0, ANY, 1, 0, Flags.TAGGED | Flags.PEEK, 0);
            return lab.next(owner).error() == null;
        });
        owner.endpoint().close();
        shared.receive(new byte[LARGE], 0, LARGE, ANY, 1, 0, Flags.TAGGED, 1);
        assertThat(lab.next(owner).code()).isIn(ErrorCode.CANCELLED, ErrorCode.PEER_UNREACHABLE);
    }

    @Scenario(sharing = true)
    void sharedTransmitContextBoundsWhatAllItsEndpointsHaveOutstanding() {
        relyOn(Guarantee.WAITING_AT_THE_SENDER);
        Node owner = lab.node(hints -> sharing(hints).atLeast(Limit.SENDS_PER_PEER, 4));
        SharedTransmitContext shared = owner.domain().openSharedTransmitContext();
        EndpointOptions options = owner.options().sharing(shared).build();
        List<Endpoint> endpoints =
                List.of(owner.domain().openEndpoint(options), owner.domain().openEndpoint(options));
        byte[] message = new byte[LARGE];
        IntPredicate post = i -> endpoints.get(i % 2).sendTagged(message, 0, LARGE, owner.peer(receiver), 1, i);
        assertThat(IntStream.range(0, 8).filter(post)).containsExactly(0, 1, 2, 3);

        receiver.receive(LARGE, 1, 0);
        lab.next(owner).succeeded();
        assertThat(IntStream.range(0, 8).filter(post)).containsExactly(0);
        assertThatThrownBy(shared::close).hasMessageContaining("in use");
        endpoints.getFirst().close();
        assertThat(post.test(1)).isTrue();
    }
}
