package dev.weft.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.Address;
import dev.weft.api.Capability;
import dev.weft.api.EndpointType;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import dev.weft.api.Guarantee;
import dev.weft.api.Limit;
import dev.weft.api.Subscription;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** What holds only for datagrams. Loopback loses none of these few. */
@Scenario(except = {EndpointType.RELIABLE_DATAGRAM, EndpointType.CONNECTED})
final class DatagramScenarios extends Scenarios {
    DatagramScenarios(Lab lab) {
        super(lab);
    }

    @Scenario
    void longestDatagramArrivesAndALongerOneIsRefused() {
        int longest = (int) sender.limits().get(Limit.MESSAGE_SIZE);
        assertDelivers(sender, receiver, longest);
        assertThatThrownBy(() -> sender.sendUntagged(new byte[longest + 1], receiver, Flags.NONE, 0))
                .hasMessageContaining("limit of " + longest);
    }

    @Scenario
    void datagramsOfABatchKeepTheirBoundaries() {
        List<byte[]> messages = IntStream.of(1000, 1000, 1000, 10, 1000, 0, 0, 1200, 1200, 1201)
                .mapToObj(lab::bytes)
                .toList();
        List<byte[]> buffers = IntStream.range(0, messages.size())
                .mapToObj(i -> receiver.receiveUntagged(1300, i))
                .toList();
        messages.forEach(message -> sender.sendUntagged(message, receiver, Flags.MORE, 0));
        assertThat(lab.next(receiver, messages.size()))
                .extracting(
                        done -> Arrays.copyOf(buffers.get((int) done.succeeded().context()), (int) done.length()))
                .containsExactlyInAnyOrderElementsOf(messages);
    }

    @Scenario
    void sendsToAPeerThatHasGoneEndAndHarmNoOthers() {
        Node gone = lab.node();
        long peer = sender.peer(gone);
        lab.close(gone);
        for (int round = 0; round < 3; round++) {
            sender.endpoint().send(new byte[8], 0, 8, peer, 1);
            assertThat(lab.next(sender).code()).isIn(null, ErrorCode.PEER_UNREACHABLE);
            assertDelivers(sender, receiver, 8);
        }
    }

    @Scenario
    void whatPassesTheBoundOnUnexpectedBytesIsDropped() {
        relyOn(Guarantee.BOUNDED_HOLDING);
        Node small = lab.node(hints -> hints.unexpectedBytes(10_000));
        for (int i = 0; i < 50; i++) {
            sender.sendUntagged(new byte[1000], small, Flags.NONE, 0);
            lab.next(sender).succeeded();
        }
        lab.glance();
        IntStream.range(0, 50).forEach(_ -> small.receiveUntagged(1000, 0));
        sender.sendUntagged(new byte[1], small, Flags.NONE, 0);
        lab.pollUntil(() -> small.done().stream().anyMatch(done -> done.length() == 1));
        assertThat(small.done()).hasSizeBetween(2, 11);
    }

    @Scenario
    void deliveryCannotBeAskedFor() {
        assertUnsupported(() -> sender.sendUntagged(new byte[1], receiver, Flags.DELIVERY_COMPLETE, 0));
    }

    @Scenario(needs = Capability.MULTICAST)
    void everyMemberHearsItsGroupUntilItLeaves() {
        Address group = group(1);
        Node other = lab.node();
        Node outsider = lab.node();
        Subscription membership = receiver.endpoint().join(group);
        other.endpoint().join(group);
        outsider.endpoint().join(group(2));
        long peer = sender.peers().insert(group);

        for (List<Node> members : List.of(List.of(receiver, other), List.of(other))) {
            byte[] message = lab.bytes(100);
            List<byte[]> buffers = members.stream()
                    .map(member -> member.receiveUntagged(100, 0))
                    .toList();
            sender.endpoint().inject(message, 0, 100, peer);
            members.forEach(member -> assertThat(lab.next(member).unknownSource())
                    .isEqualTo(sender.endpoint().address()));
            assertThat(buffers).containsOnly(message);
            membership.close();
        }
        lab.glance();
        assertDelivers(sender, receiver, 1);
        assertDelivers(sender, outsider, 1);
    }

    @Scenario(needs = Capability.MULTICAST)
    void addressOfAHostIsNoGroup() {
        assertThatThrownBy(() -> sender.endpoint().join(receiver.endpoint().address()))
                .hasMessageContaining(receiver.endpoint().address().text());
    }

    /** On the receiver's port, which no other test on this host has. */
    private Address group(int number) {
        String own = receiver.endpoint().address().text();
        assertThat(own).as("groups are tested on IPv4 loopback only").contains("//127.0.0.1:");
        return new Address(own.replace("127.0.0.1", "239.255.87." + number));
    }
}
