package dev.weft.standalone;

import static dev.weft.standalone.CPeer.FI_DELIVERY_COMPLETE;
import static dev.weft.standalone.CPeer.FI_RECV;
import static dev.weft.standalone.CPeer.FI_REMOTE_CQ_DATA;
import static dev.weft.standalone.CPeer.FI_SEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.AddressVector;
import dev.weft.api.Flags;
import dev.weft.conformance.Done;
import dev.weft.standalone.CLink.Stack;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Messages between Weft and unmodified C libfabric, in both directions. */
@Timeout(60)
class LibfabricIT {
    /** On both sides of each stack's limits for one packet, for segments and for rendezvous. */
    static final int[] SIZES = {1, 8, 1400, 1500, 5000, 16_384, 16_385, 100_000, 300_000, 4 << 20};

    private static final long TAG = 0x1234_5678_9ABCL;
    static final long DATA = 0xFEDC_BA98_7654_3210L;

    static Stream<Arguments> stacks() {
        return CLink.rows(_ -> true);
    }

    @ParameterizedTest
    @MethodSource("stacks")
    void messagesReachC(CLibrary library, Stack stack) throws Exception {
        try (CLink link = new CLink(library, stack, true, false)) {
            for (int size : SIZES) {
                sendToC(link, size, Flags.NONE);
                sendToC(link, size, Flags.DATA | Flags.DELIVERY_COMPLETE);
                if (stack.tagged) {
                    sendToC(link, size, Flags.TAGGED | Flags.DATA);
                    sendToC(link, size, Flags.TAGGED | Flags.DELIVERY_COMPLETE);
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("stacks")
    void messagesComeFromC(CLibrary library, Stack stack) throws Exception {
        try (CLink link = new CLink(library, stack, false, false)) {
            for (int size : SIZES) {
                receiveFromC(link, size, Flags.NONE, 0);
                receiveFromC(link, size, Flags.DATA, FI_REMOTE_CQ_DATA | FI_DELIVERY_COMPLETE);
                if (stack.tagged) {
                    receiveFromC(link, size, Flags.TAGGED | Flags.DATA, FI_REMOTE_CQ_DATA);
                    receiveFromC(link, size, Flags.TAGGED, FI_DELIVERY_COMPLETE);
                }
            }
        }
    }

    /** Both sides start at once, so their connections cross, and C gets the messages before it has receives for them. */
    @ParameterizedTest
    @MethodSource("stacks")
    void burstsCrossInOrder(CLibrary library, Stack stack) throws Exception {
        int[] sizes = IntStream.range(0, 120)
                .map(i -> new int[] {8, 3000, 20_000, 200_000}[i % 4] + i)
                .toArray();
        int total = IntStream.of(sizes).sum();
        try (CLink link = new CLink(library, stack, true, false)) {
            byte[] fromWeft = link.fill(link.memory, total);
            byte[] fromC = link.fill(link.c.memory(), total);
            int at = 0;
            for (int size : sizes) {
                link.c.tell("send", at, size, 0, 0, 0);
                assertThat(link.endpoint.send(link.memory, at, size, link.peer, 1))
                        .isTrue();
                assertThat(link.endpoint.receive(link.memory, total + at, size, AddressVector.ANY, 2))
                        .isTrue();
                at += size;
            }
            at = total;
            for (int size : sizes) {
                link.c.tell("recv", at, size, 0);
                at += size;
            }

            for (int i = 0; i < 2 * sizes.length; i++) {
                link.next().succeeded();
                link.c.done(0);
            }
            assertThat(CLink.bytes(link.memory, total, total)).isEqualTo(fromC);
            assertThat(CLink.bytes(link.c.memory(), total, total)).isEqualTo(fromWeft);
        }
    }

    private static void sendToC(CLink link, int size, int flags) throws Exception {
        boolean tagged = (flags & Flags.TAGGED) != 0;
        boolean withData = (flags & Flags.DATA) != 0;
        byte[] message = link.fill(link.memory, size);
        link.c.tell(tagged ? "trecv" : "recv", 0, size + 1, TAG);
        assertThat(link.endpoint.send(link.memory, 0, size, link.peer, TAG, DATA, flags, 1))
                .isTrue();

        link.next().succeeded();
        CPeer.Entry arrival = link.c.done(FI_RECV | (withData ? FI_REMOTE_CQ_DATA : 0));
        assertThat(arrival)
                .isEqualTo(new CPeer.Entry(
                        arrival.flags(), size, tagged ? TAG : arrival.tag(), withData ? DATA : arrival.data()));
        assertThat(CLink.bytes(link.c.memory(), 0, size)).isEqualTo(message);
    }

    private static void receiveFromC(CLink link, int size, int flags, long cFlags) throws Exception {
        int kind = flags & Flags.TAGGED;
        long tag = kind == 0 ? 0 : TAG;
        byte[] message = link.fill(link.c.memory(), size);
        link.c.tell(kind == 0 ? "send" : "tsend", 0, size, cFlags, DATA, tag);
        assertThat(link.endpoint.receive(link.memory, 0, size + 1, AddressVector.ANY, tag, 0, kind, 2))
                .isTrue();

        assertThat(link.next())
                .isEqualTo(Done.success(2, flags | Flags.RECEIVE, size, tag, flags == kind ? 0 : DATA, link.peer));
        link.c.done(FI_SEND);
        assertThat(CLink.bytes(link.memory, 0, size)).isEqualTo(message);
    }
}
