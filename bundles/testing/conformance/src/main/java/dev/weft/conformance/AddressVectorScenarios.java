package dev.weft.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.AddressVectorType;
import dev.weft.api.Capability;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointType;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.api.Guarantee;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.UUID;

/** Numbers for addresses. */
@Scenario(except = EndpointType.CONNECTED)
final class AddressVectorScenarios extends Scenarios {
    AddressVectorScenarios(Lab lab) {
        super(lab);
    }

    @Scenario
    void newAddressGetsTheLowestFreeNumberAndAnOldOneKeepsItsOwn(AddressVectorType type) {
        Node node = lab.node(hints -> hints.attributes(each -> each.addressVectorType(type)));
        assertThat(node.domain().offer().attributes().addressVectorType()).isEqualTo(type);
        List<Node> others = List.of(sender, receiver, node);
        assertThat(others.stream().map(node::peer)).containsExactly(0L, 1L, 2L);
        assertThat(others.reversed().stream().map(node::peer)).containsExactly(2L, 1L, 0L);
        assertDelivers(node, sender, 1);

        node.peers().remove(1);
        node.peers().remove(0);
        assertThatThrownBy(() -> node.peers().lookup(0)).hasMessageContaining("no peer 0");
        assertThatThrownBy(() -> node.peers().remove(1)).hasMessageContaining("no peer 1");
        assertThat(node.peer(receiver)).isZero();
        assertThat(node.peers().lookup(0)).isEqualTo(receiver.endpoint().address());
        assertDelivers(node, receiver, 1);
        assertDelivers(node, sender, 1);
    }

    @Scenario
    void addressTravelsAsText() {
        String text = receiver.endpoint().address().toString();
        long peer = sender.peers().insert(new Address("\t" + text + "\n"));
        assertThat(sender.peers().lookup(peer)).hasToString(text);
        assertThat(sender.peer(receiver)).isEqualTo(peer);
        for (String wrong : List.of("", "what://ever", text.substring(0, text.indexOf("://") + 3), text + "/../x y")) {
            assertThatThrownBy(() -> sender.peers().insert(new Address(wrong)), wrong)
                    .isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Scenario(except = EndpointType.DATAGRAM)
    void whatIsOutstandingWithARemovedPeerGoesOn() {
        byte[] message = lab.bytes(8 * LARGE);
        sender.sendUntagged(message, receiver, Flags.DELIVERY_COMPLETE, 1);
        long number = sender.peer(receiver);
        sender.peers().remove(number);
        byte[] buffer = receiver.receiveUntagged(message.length, 2);

        // Where a large message need not wait for its receive, it may have ended before the removal.
        assertThat(lab.next(sender).succeeded().peer())
                .isIn(
                        AddressVector.UNKNOWN,
                        offer().keeps(Guarantee.WAITING_AT_THE_SENDER) ? AddressVector.UNKNOWN : number);
        lab.next(receiver).succeeded();
        assertSame(MemorySegment.ofArray(buffer), message);
    }

    @Scenario
    void endpointsOfOneDomainShareAVector() {
        Endpoint second = sender.domain().openEndpoint(sender.peers(), sender.queue());
        long peer = sender.peer(receiver);
        second.inject(new byte[1], 0, 1, peer);
        receiver.receiveUntagged(1, 0);
        assertThat(lab.next(receiver).succeeded().unknownSource())
                .isEqualTo(has(Capability.UNKNOWN_SOURCE) ? second.address() : null);
        sender.peers().remove(peer);
        assertThatThrownBy(() -> second.inject(new byte[1], 0, 1, peer)).hasMessageContaining("no peer");
    }

    @Scenario(needs = Capability.SHARED_ADDRESS_VECTOR)
    void readerOfANamedVectorHasAllThatItsMakerInsertsEvenLater() {
        String name = UUID.randomUUID().toString();
        Node maker = lab.node();
        AddressVector made = maker.domain().createSharedAddressVector(name);
        made.insert(maker.endpoint().address());
        AddressVector opened = sender.domain().openSharedAddressVector(name);
        sender.reopen(options -> options.peers(opened));
        long late = made.insert(receiver.endpoint().address());

        sender.receiveUntagged(1, 0);
        receiver.sendUntagged(new byte[1], sender, Flags.INJECT, 0);
        assertThat(lab.next(sender).succeeded().peer()).isEqualTo(late).isOne();
        sender.endpoint().inject(new byte[1], 0, 1, late);
        receiver.receiveUntagged(1, 0);
        lab.next(receiver).succeeded();
        assertThat(opened.lookup(0)).isEqualTo(maker.endpoint().address());
        assertThatThrownBy(() -> opened.insert(sender.endpoint().address())).hasMessageContaining("maker");
        assertUnsupported(() -> made.remove(0));
    }

    @Scenario(needs = Capability.SHARED_ADDRESS_VECTOR)
    void nameIsTakenWhileItsVectorLasts() {
        String name = UUID.randomUUID().toString();
        for (Node maker : List.of(sender, receiver)) {
            assertThatThrownBy(() -> maker.domain().openSharedAddressVector(name))
                    .isInstanceOf(FabricException.class)
                    .hasMessageContaining(name);
            AddressVector made = maker.domain().createSharedAddressVector(name);
            assertThatThrownBy(() -> receiver.domain().createSharedAddressVector(name))
                    .isInstanceOf(FabricException.class)
                    .hasMessageContaining(name);
            made.close();
        }
        for (String wrong : List.of("", "a/b", "x".repeat(65))) {
            assertThatThrownBy(() -> sender.domain().createSharedAddressVector(wrong))
                    .isInstanceOf(IllegalArgumentException.class);
        }
    }
}
