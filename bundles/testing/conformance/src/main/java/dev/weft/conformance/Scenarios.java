package dev.weft.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.api.AddressVector;
import dev.weft.api.Capability;
import dev.weft.api.EndpointOptions;
import dev.weft.api.Flags;
import dev.weft.api.Guarantee;
import dev.weft.api.Limit;
import dev.weft.api.Offer;
import dev.weft.api.Progress;
import java.lang.foreign.MemorySegment;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert;
import org.junit.jupiter.api.AfterEach;

/** A group of tests, each of which starts with two nodes that do not yet know each other. */
abstract class Scenarios {
    static final long ANY = AddressVector.ANY;

    /** Larger than any provider sends without a matching receive. */
    static final int LARGE = 1 << 20;

    final Lab lab;
    final Node sender;
    final Node receiver;

    Scenarios(Lab lab) {
        this.lab = lab;
        sender = lab.node();
        receiver = lab.node();
        lab.link(sender, receiver);
    }

    /** Gives both nodes new endpoints, with these options. */
    void reopen(UnaryOperator<EndpointOptions.Builder> ofSender, UnaryOperator<EndpointOptions.Builder> ofReceiver) {
        sender.reopen(ofSender);
        receiver.reopen(ofReceiver);
        lab.link(sender, receiver);
    }

    Offer offer() {
        return sender.domain().offer();
    }

    boolean has(Capability capability) {
        return offer().capabilities().contains(capability);
    }

    /** Skips the rest of a scenario for an offer that has withdrawn one of these. */
    void relyOn(Guarantee... guarantees) {
        for (Guarantee each : guarantees) {
            assumeTrue(offer().keeps(each), () -> "the offer withdraws " + each);
        }
    }

    void relyOn(Capability capability) {
        assumeTrue(has(capability), () -> "the offer lacks " + capability);
    }

    /** For a receive that names its source wherever receives can. */
    long source(Node at, Node from) {
        long number = at.peer(from);
        return has(Capability.DIRECTED_RECEIVE) ? number : ANY;
    }

    /** The value as a tag, cut to 31 bits where not all travel. */
    long tag(long value) {
        return offer().keeps(Guarantee.WIDE_TAGS) ? value : value & Integer.MAX_VALUE;
    }

    /** As many receives as can be outstanding, up to this. */
    int receivesUpTo(int count) {
        return Math.min(count, receiver.limits().receives());
    }

    /** Those of the sizes that one message can have. */
    int[] possible(int... sizes) {
        return IntStream.of(sizes)
                .filter(size -> size <= sender.limits().get(Limit.MESSAGE_SIZE))
                .toArray();
    }

    /** Sends an untagged message, and checks that it is the next thing to complete on both sides. */
    void assertDelivers(Node from, Node to, int size) {
        byte[] message = lab.bytes(size);
        byte[] buffer = to.receiveUntagged(size, 71);
        from.sendUntagged(message, to, Flags.NONE, 72);
        assertThat(lab.next(from).succeeded().context()).isEqualTo(72);
        assertThat(lab.next(to).succeeded().context()).isEqualTo(71);
        assertSame(MemorySegment.ofArray(buffer), message);
    }

    /** A node that has talked with the sender, and now does nothing unless the test polls it. */
    Node stalledPeer() {
        Node stalled = lab.unpolledNode(hints -> hints.progress(Progress.MANUAL));
        lab.link(sender, stalled);
        stalled.receiveUntagged(1, 0);
        sender.sendUntagged(new byte[1], stalled, Flags.NONE, 0);
        pollWith(stalled, () -> !stalled.done().isEmpty() && !sender.done().isEmpty());
        stalled.done().remove().succeeded();
        sender.done().remove().succeeded();
        return stalled;
    }

    void pollWith(Node stalled, BooleanSupplier condition) {
        lab.pollUntil(() -> {
            stalled.poll();
            return condition.getAsBoolean();
        });
    }

    static void assertUnsupported(ThrowableAssert.ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(UnsupportedOperationException.class);
    }

    static void assertSame(MemorySegment memory, byte[] expected) {
        assertThat(memory.mismatch(MemorySegment.ofArray(expected)))
                .as("first wrong byte of %d", expected.length)
                .isEqualTo(-1);
    }

    @AfterEach
    void closeLab() {
        lab.close();
    }
}
