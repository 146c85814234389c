package dev.weft.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Capability;
import dev.weft.api.ContextAttributes;
import dev.weft.api.Counted;
import dev.weft.api.Counter;
import dev.weft.api.EndpointType;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import dev.weft.api.Guarantee;
import dev.weft.api.MemoryRegion;
import dev.weft.api.MessageOrder;
import dev.weft.api.RegionOptions;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What an offer does not list cannot be had, by hints or by calls. */
final class RefusalScenarios extends Scenarios {
    private static final byte[] BYTE = {0};
    private static final MemorySegment WORD = MemorySegment.ofArray(new long[1]);

    RefusalScenarios(Lab lab) {
        super(lab);
    }

    @Scenario
    void hintsAreMetForExactlyTheCapabilitiesThatAreListed() {
        assertThat(Stream.of(Capability.values())
                        .filter(each -> lab.canOffer(hints -> hints.capabilities(
                                Capability.MESSAGE, each, has(Capability.RMA) ? Capability.RMA : each))))
                .containsExactlyInAnyOrderElementsOf(offer().capabilities());
    }

    @Scenario
    void hintsAreMetForExactlyTheOrdersThatAreListed() {
        assertThat(Stream.of(MessageOrder.values())
                        .filter(order -> lab.canOffer(hints -> hints.attributes(
                                each -> each.transmit(ContextAttributes.NONE.withMessageOrder(Set.of(order)))))))
                .containsExactlyInAnyOrderElementsOf(
                        offer().attributes().transmit().messageOrder());
    }

    @Scenario
    void endpointThatAskedOnlyForMessagesHasNoAccessToMemory() {
        Node plain = linked(Capability.MESSAGE);
        long peer = plain.peer(receiver);
        assertUnsupported(() -> plain.endpoint().write(WORD, 0, 8, peer, 0, 0, 0));
        assertUnsupported(() -> plain.endpoint().read(WORD, 0, 8, peer, 0, 0, 0));
        assertUnsupported(() -> plain.domain().register(WORD, RegionOptions.READ_ONLY));
        assertNoAtomics(plain);
        assertDelivers(plain, receiver, 1);
    }

    @Scenario
    void endpointThatAskedForOneDirectionHasNoOther() {
        Node mouth = linked(Capability.MESSAGE, Capability.SEND);
        assertUnsupported(() -> mouth.receiveUntagged(1, 0));
        assertDelivers(mouth, receiver, 1);
        Node ear = linked(Capability.MESSAGE, Capability.RECEIVE);
        assertUnsupported(() -> ear.sendUntagged(BYTE, receiver, Flags.NONE, 0));
        assertDelivers(receiver, ear, 1);
    }

    @Scenario(needs = Capability.RMA)
    void endpointThatAskedOnlyToReadCannotWrite() {
        Node reader = linked(Capability.RMA, Capability.READ);
        assertUnsupported(() -> reader.endpoint().write(WORD, 0, 8, reader.peer(receiver), 0, 0, 0));
        assertNoAtomics(reader);
    }

    @Scenario(lacks = Capability.ATOMIC)
    void atomics() {
        assertNoAtomics(sender);
    }

    @Scenario(
            needs = {Capability.RMA, Capability.READ, Capability.WRITE},
            lacks = {Capability.REMOTE_READ, Capability.REMOTE_WRITE})
    void servingAccessesWhereTheyCanOnlyBeStarted() {
        assertUnsupported(() -> receiver.domain().register(WORD, RegionOptions.READ_ONLY));
        assertUnsupported(() -> receiver.domain().register(WORD, RegionOptions.WRITE_ONLY));
        sender.endpoint().read(WORD, 0, 8, sender.peer(receiver), 0, 1, 0);
        assertThat(lab.next(sender).code()).isIn(ErrorCode.ACCESS, ErrorCode.PEER_UNREACHABLE);
    }

    @Scenario(needs = Capability.TAGGED, without = Guarantee.WILDCARDS)
    void wildcards() {
        assertUnsupported(() -> sender.receive(1, ANY, 0, 1, 0));
    }

    @Scenario(needs = Capability.TAGGED, without = Guarantee.WIDE_TAGS)
    void wideTags() {
        assertThatThrownBy(() -> sender.send(BYTE, receiver, -1, 0)).isInstanceOf(IllegalArgumentException.class);
    }

    @Scenario(lacks = Capability.DIRECTED_RECEIVE, except = EndpointType.CONNECTED)
    void receivesThatNameTheirSource() {
        assertUnsupported(() -> receiver.endpoint().receive(BYTE, 0, 1, receiver.peer(sender), 0));
    }

    @Scenario(needs = Capability.TAGGED, without = Guarantee.PEEKS)
    void peeks() {
        assertUnsupported(() -> sender.endpoint().receive(BYTE, 0, 0, ANY, 1, 0, Flags.TAGGED | Flags.PEEK, 0));
    }

    @Scenario(without = Guarantee.CANCELLING)
    void cancels() {
        receiver.receiveUntagged(1, 5);
        assertThat(receiver.endpoint().cancel(5)).isFalse();
        sender.sendUntagged(BYTE, receiver, Flags.NONE, 0);
        assertThat(lab.next(receiver).succeeded().context()).isEqualTo(5);
    }

    @Scenario(needs = Capability.RMA, without = Guarantee.PICKED_KEYS)
    void pickedKeys() {
        assertUnsupported(() ->
                sender.domain().register(Backing.NATIVE.allocate(sender, 8), RegionOptions.READ_WRITE.withKey(1)));
    }

    @Scenario(needs = Capability.RMA, without = Guarantee.ANY_MEMORY_AS_REGION)
    void regionsOfMemoryThatCouldMoveOrGo() {
        try (Arena confined = Arena.ofConfined();
                Arena shared = Arena.ofShared()) {
            for (MemorySegment memory : List.of(WORD, confined.allocate(8))) {
                assertThatThrownBy(() -> sender.domain().register(memory, RegionOptions.READ_WRITE))
                        .isInstanceOf(IllegalArgumentException.class);
            }
            MemoryRegion region = sender.domain().register(shared.allocate(8), RegionOptions.READ_WRITE);
            assertThatThrownBy(shared::close).isInstanceOf(IllegalStateException.class);
            region.close();
        }
    }

    @Scenario(lacks = Capability.TAGGED)
    void tags() {
        assertUnsupported(() -> sender.send(BYTE, receiver, 1, 0));
        assertUnsupported(() -> sender.receive(1, 1, 0));
    }

    @Scenario(lacks = Capability.REMOTE_DATA)
    void remoteData() {
        assertUnsupported(() -> sender.sendUntagged(BYTE, receiver, Flags.DATA, 0));
    }

    @Scenario(lacks = Capability.RMA_EVENT)
    void countingRemoteAccess() {
        Counter counter = sender.domain().openCounter();
        assertUnsupported(
                () -> reopen(options -> options.count(counter, Counted.REMOTE_WRITES), UnaryOperator.identity()));
    }

    @Scenario(lacks = Capability.MULTICAST)
    void groups() {
        assertUnsupported(() -> sender.endpoint().join(receiver.endpoint().address()));
    }

    @Scenario(lacks = Capability.NAMED_RECEIVE_CONTEXT)
    void scalableEndpoints() {
        assertUnsupported(() ->
                sender.domain().openScalableEndpoint(List.of(sender.options().build())));
    }

    @Scenario(lacks = Capability.SHARED_ADDRESS_VECTOR)
    void sharedAddressVectors() {
        assertUnsupported(() -> sender.domain().createSharedAddressVector("name"));
        assertUnsupported(() -> sender.domain().openSharedAddressVector("name"));
    }

    @Scenario
    void sharedContextsThatWereNotAskedFor() {
        assertUnsupported(sender.domain()::openSharedTransmitContext);
        assertUnsupported(
                () -> sender.domain().openSharedReceiveContext(sender.options().build()));
    }

    @Scenario(except = EndpointType.CONNECTED)
    void connections() {
        assertUnsupported(() -> sender.domain().listen(sender.events()));
        assertUnsupported(() -> sender.connect(receiver.endpoint().address(), BYTE));
        assertUnsupported(sender.endpoint()::shutdown);
    }

    @Scenario(except = {EndpointType.RELIABLE_DATAGRAM, EndpointType.DATAGRAM})
    void endpointsWithoutAConnection() {
        assertUnsupported(() -> sender.domain().openEndpoint(sender.peers(), sender.queue()));
    }

    private Node linked(Capability... capabilities) {
        Node node = lab.node(hints -> hints.capabilities(capabilities));
        lab.link(node, receiver);
        return node;
    }

    private void assertNoAtomics(Node node) {
        long peer = node.peer(receiver);
        assertUnsupported(
                () -> node.endpoint().atomic(AtomicOperation.SUM, AtomicType.INT64, 1, WORD, 0, peer, 0, 0, 0, 0));
        assertUnsupported(() -> node.endpoint()
                .fetchAtomic(AtomicOperation.READ, AtomicType.INT64, 1, WORD, 0, WORD, 0, peer, 0, 0, 0, 0));
    }
}
