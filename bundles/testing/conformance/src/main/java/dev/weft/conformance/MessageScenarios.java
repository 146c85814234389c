package dev.weft.conformance;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.Capability;
import dev.weft.api.Endpoint;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import dev.weft.api.Guarantee;
import dev.weft.api.Limit;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What arrives, and what its completions say. */
abstract class MessageScenarios extends Scenarios {
    MessageScenarios(Lab lab) {
        super(lab);
    }

    @Test
    void completionsDescribeATaggedMessageWithData() {
        relyOn(Capability.REMOTE_DATA);
        long from = receiver.peer(sender);
        byte[] message = lab.bytes(100);
        byte[] buffer = receiver.receive(100, tag(-7), 11);
        int flags = Flags.TAGGED | Flags.DATA;
        sender.endpoint().send(message, 0, 100, sender.peer(receiver), tag(-7), Long.MIN_VALUE, flags, 22);

        assertThat(lab.next(receiver))
                .isEqualTo(Done.success(11, flags | Flags.RECEIVE, 100, tag(-7), Long.MIN_VALUE, from));
        assertThat(lab.next(sender)).isEqualTo(Done.success(22, flags | Flags.SEND, 100, tag(-7), Long.MIN_VALUE, 0));
        assertThat(buffer).isEqualTo(message);
    }

    @Test
    void removedPeerBecomesAStrangerAndItsNumberIsUsedAgain() {
        long number = receiver.peer(sender);
        receiver.send(new byte[1], sender, 1, 1);
        lab.next(receiver).succeeded();
        receiver.peers().remove(number);
        assertThatThrownBy(() -> receiver.endpoint().send(new byte[1], 0, 1, number, 1))
                .isInstanceOf(IllegalArgumentException.class);

        Node other = lab.node();
        assertThat(receiver.peer(other)).isEqualTo(number);
        receiver.receive(1, 2, 2);
        sender.send(new byte[1], receiver, 2, 3);
        assertThat(lab.next(receiver).succeeded().peer()).isEqualTo(AddressVector.UNKNOWN);
        other.receive(1, 4, 4);
        receiver.send(new byte[1], other, 4, 5);
        lab.next(other).succeeded();
    }

    @Test
    void tagAndDataTravelOnlyWithTheirFlags() {
        receiver.peer(sender);
        receiver.endpoint().receive(new byte[4], 0, 4, ANY, 1);
        sender.endpoint().send(new byte[3], 0, 3, sender.peer(receiver), 5, 6, Flags.NONE, 2);

        assertThat(lab.next(receiver)).isEqualTo(Done.success(1, Flags.RECEIVE, 3, 0, 0, 0));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everySizeArrivesWhole(boolean expected) {
        if (!expected) {
            relyOn(Guarantee.PASSING);
        }
        int[] sizes = IntStream.concat(
                        IntStream.rangeClosed(0, 130),
                        IntStream.rangeClosed(8, 23)
                                .flatMap(bit -> IntStream.rangeClosed((1 << bit) - 1, (1 << bit) + 1)))
                .toArray();
        for (int size : sizes) {
            byte[] message = lab.bytes(size);
            byte[] buffer = expected ? receiver.receive(size, 1, size) : null;
            sender.send(message, receiver, 1, 0);
            if (buffer == null) {
                sender.send(new byte[0], receiver, 2, 0);
                receiver.receive(0, 2, -1);
                assertThat(lab.next(receiver).succeeded().context()).isEqualTo(-1);
                buffer = receiver.receive(size, 1, size);
            }
            assertThat(lab.next(receiver).succeeded().length()).isEqualTo(size);
            assertThat(Arrays.mismatch(buffer, message))
                    .as("first wrong byte of %d", size)
                    .isEqualTo(-1);
        }
    }

    @Test
    void messageBeyondTwoGibibytesArrivesWhole() {
        assumeTrue(sender.limits().get(Limit.MESSAGE_SIZE) > Integer.MAX_VALUE, "the offer has no such messages");
        MemorySegment out = Huge.OUT;
        MemorySegment in = Huge.IN;
        long size = out.byteSize();
        int run = Huge.RUNS.incrementAndGet();
        for (long at = 0; at < size; at += 4001) {
            out.set(JAVA_BYTE, at, (byte) (at / 4001 + run));
        }
        out.set(JAVA_BYTE, size - 1, (byte) run);
        receiver.endpoint().receiveTagged(in, 0, size, ANY, 1, 0, 1);
        sender.endpoint().sendTagged(out, 0, size, sender.peer(receiver), 1, 2);

        assertThat(lab.next(receiver).succeeded().length()).isEqualTo(size);
        assertThat(lab.next(sender).succeeded().length()).isEqualTo(size);
        assertThat(in.mismatch(out)).isEqualTo(-1);
    }

    @Test
    void injectFreesItsBufferAtOnceAndDoesNotComplete() {
        int size = sender.limits().injectSize();
        byte[] message = lab.bytes(size);
        byte[] scratch = message.clone();
        assertThat(sender.endpoint().injectTagged(scratch, 0, size, sender.peer(receiver), 1))
                .isTrue();
        Arrays.fill(scratch, (byte) 0);
        byte[] buffer = receiver.receive(size, 1, 1);

        lab.next(receiver).succeeded();
        lab.settle();
        assertThat(buffer).isEqualTo(message);
        assertThat(sender.done()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"100,0", "100,10", "20000,9999", "1048576,5", "1048576,600000"})
    void longMessageIsCutAndTheNextIsUnharmed(int size, int room) {
        MemorySegment message = Arena.ofAuto().allocateFrom(JAVA_BYTE, lab.bytes(size));
        MemorySegment buffer = Arena.ofAuto().allocate(size);
        receiver.endpoint().receiveTagged(buffer, 0, room, ANY, 1, 0, 1);
        sender.endpoint().sendTagged(message, 0, size, sender.peer(receiver), 1, 1);

        Done cut = lab.next(receiver);
        assertThat(cut.code()).isEqualTo(ErrorCode.TRUNCATED);
        assertThat(List.of(cut.length(), cut.messageLength())).containsExactly((long) room, (long) size);
        assertThat(buffer.asSlice(0, room).mismatch(message.asSlice(0, room))).isEqualTo(-1);
        assertThat(buffer.asSlice(room).mismatch(MemorySegment.ofArray(new byte[size - room])))
                .isEqualTo(-1);
        lab.next(sender).succeeded();

        sender.send(new byte[] {42}, receiver, 1, 2);
        byte[] next = receiver.receive(1, 1, 2);
        lab.next(receiver).succeeded();
        assertThat(next).containsExactly(42);
    }

    @Test
    void strangerIsNamedSoThatItCanBeAnswered() {
        relyOn(Capability.UNKNOWN_SOURCE);
        receiver.receive(1, 1, 1);
        sender.send(new byte[1], receiver, 1, 1);

        Done request = lab.next(receiver).succeeded();
        assertThat(request.peer()).isEqualTo(AddressVector.UNKNOWN);
        assertThat(request.unknownSource()).isEqualTo(sender.endpoint().address());
    }

    @ParameterizedTest
    @ValueSource(ints = {8, LARGE})
    void endpointSendsToItself(int size) {
        byte[] message = lab.bytes(size);
        sender.send(message, sender, 1, 1);
        byte[] buffer = sender.receive(size, source(sender, sender), 1, 0, 2);

        assertThat(lab.next(sender, 2)).allSatisfy(Done::succeeded);
        assertThat(buffer).isEqualTo(message);
    }

    @Test
    void peersThatStartAtOnceBothGetThrough() {
        for (int round = 0; round < 10; round++) {
            Node one = lab.node();
            Node other = lab.node();
            one.send(new byte[] {1}, other, 1, 1);
            other.send(new byte[] {2}, one, 1, 1);
            byte[] atOne = one.receive(1, 1, 2);
            byte[] atOther = other.receive(1, 1, 2);

            assertThat(lab.next(one, 2)).allSatisfy(Done::succeeded);
            assertThat(lab.next(other, 2)).allSatisfy(Done::succeeded);
            assertThat(new byte[] {atOne[0], atOther[0]}).containsExactly(2, 1);
        }
    }

    @Test
    void manyPeersAreHeardAgainAfterAPause() {
        List<Node> senders = Stream.generate(lab::node).limit(20).toList();
        for (int round = 0; round < 2; round++) {
            senders.forEach(each -> each.send(new byte[LARGE], receiver, 1, 1));
            IntStream.range(0, 3).forEach(_ -> lab.settle());
            senders.forEach(each -> receiver.receive(LARGE, source(receiver, each), 1, 0, 1));

            assertThat(lab.next(receiver, senders.size())).allSatisfy(Done::succeeded);
            IntStream.range(0, 3).forEach(_ -> lab.settle());
        }
    }

    @Test
    void misuseThrowsAndNamesTheValue() {
        Endpoint endpoint = sender.endpoint();
        long peer = sender.peer(receiver);
        byte[] big = new byte[sender.limits().injectSize() + 1];

        assertThatThrownBy(() -> endpoint.inject(big, 0, big.length, peer))
                .hasMessageContaining("length " + big.length);
        assertThatThrownBy(() -> endpoint.send(big, 0, 1, 77, 0)).hasMessageContaining("no peer 77");
        assertThatThrownBy(() -> endpoint.send(big, 0, 1, ANY, 0)).hasMessageContaining("no peer -1");
        assertThatThrownBy(() -> endpoint.send(big, 1, big.length, peer, 0))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> endpoint.receive(big, 0, -1, ANY, 0)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> endpoint.receive(big, 0, 1, ANY, 0, 0, Flags.DATA, 0))
                .hasMessageContaining("0x2");
        assertThatThrownBy(() -> sender.peers().insert(new Address("what://ever")))
                .hasMessageContaining("what://ever");
        assertThat(sender.peers().insert(new Address(" " + receiver.endpoint().address() + "\r\n")))
                .isEqualTo(peer);
        assertThat(sender.peers().lookup(peer)).isEqualTo(receiver.endpoint().address());
    }

    /** Kept for every run in this JVM, since touching so many pages for the first time takes far longer than a run. */
    private static final class Huge {
        static final MemorySegment OUT = Arena.global().allocate((2L << 30) + 12_345);
        static final MemorySegment IN = Arena.global().allocate(OUT.byteSize());
        static final AtomicInteger RUNS = new AtomicInteger();
    }
}
