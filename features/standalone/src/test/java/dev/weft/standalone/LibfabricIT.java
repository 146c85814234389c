package dev.weft.standalone;

import static dev.weft.standalone.CPeer.FI_DELIVERY_COMPLETE;
import static dev.weft.standalone.CPeer.FI_READ;
import static dev.weft.standalone.CPeer.FI_RECV;
import static dev.weft.standalone.CPeer.FI_REMOTE_CQ_DATA;
import static dev.weft.standalone.CPeer.FI_REMOTE_WRITE;
import static dev.weft.standalone.CPeer.FI_SEND;
import static dev.weft.standalone.CPeer.FI_WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.weft.api.AddressVector;
import dev.weft.api.Flags;
import dev.weft.conformance.Done;
import dev.weft.standalone.CLink.Stack;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Messages, reads and writes between Weft and unmodified C libfabric, in both directions. */
@Timeout(60)
class LibfabricIT {
    /** On both sides of each stack's limits for one packet, for segments and for rendezvous. */
    private static final int[] SIZES = {1, 8, 1400, 1500, 5000, 16_384, 16_385, 100_000, 300_000, 4 << 20};

    private static final long TAG = 0x1234_5678_9ABCL;
    private static final long DATA = 0xFEDC_BA98_7654_3210L;

    /** Where remote accesses start, so that an address that is ignored shows. */
    private static final int AT = 4099;

    @TempDir
    static Path folder;

    private static Path program;

    @BeforeAll
    static void compilePeer() throws InterruptedException {
        program = CPeer.compile(folder);
    }

    static Stream<Arguments> stacks() {
        return Stream.of(CLibrary.values())
                .flatMap(library -> Stream.of(Stack.values()).map(stack -> arguments(library, stack)));
    }

    @ParameterizedTest
    @MethodSource("stacks")
    void messagesReachC(CLibrary library, Stack stack) throws Exception {
        try (CLink link = new CLink(program, library, stack, true, false)) {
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
        try (CLink link = new CLink(program, library, stack, false, false)) {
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

    @ParameterizedTest
    @MethodSource("stacks")
    void weftWritesAndReadsTheMemoryOfC(CLibrary library, Stack stack) throws Exception {
        for (boolean virtual : List.of(false, true)) {
            try (CLink link = new CLink(program, library, stack, true, virtual)) {
                for (int size : SIZES) {
                    writeToC(link, size, Flags.NONE);
                    writeToC(link, size, Flags.DATA);
                    readFromC(link, size);
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("stacks")
    void cWritesAndReadsTheMemoryOfWeft(CLibrary library, Stack stack) throws Exception {
        for (boolean virtual : List.of(false, true)) {
            try (CLink link = new CLink(program, library, stack, false, virtual)) {
                for (int size : SIZES) {
                    accessWeft(link, 0, size);
                    accessWeft(link, FI_REMOTE_CQ_DATA, size);
                }
                accessWeft(link, 0, 3, 5);
                accessWeft(link, FI_REMOTE_CQ_DATA, 2000, 1, 300_000, 77);
            }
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

    /** A write completes at the delivery level, so the bytes are there without another word from C. */
    private static void writeToC(CLink link, int size, int flags) throws Exception {
        byte[] bytes = link.fill(link.memory, size);
        assertThat(link.endpoint.write(
                        link.memory, 0, size, link.peer, link.c.base() + AT, link.c.key(), DATA, flags, 3))
                .isTrue();

        link.next().succeeded();
        assertThat(CLink.bytes(link.c.memory(), AT, size)).isEqualTo(bytes);
        if (flags == Flags.DATA) {
            assertThat(link.c.done(FI_REMOTE_WRITE | FI_REMOTE_CQ_DATA).data()).isEqualTo(DATA);
        }
    }

    private static void readFromC(CLink link, int size) throws Exception {
        byte[] bytes = link.fill(link.c.memory().asSlice(AT), size);
        assertThat(link.endpoint.read(link.memory, 0, size, link.peer, link.c.base() + AT, link.c.key(), 4))
                .isTrue();

        assertThat(link.next().succeeded().length()).isEqualTo(size);
        assertThat(CLink.bytes(link.memory, 0, size)).isEqualTo(bytes);
    }

    /** C writes segments of these lengths, which lie in falling order with gaps between them, and then reads them back. */
    private static void accessWeft(CLink link, long cFlags, int... lengths) throws Exception {
        int size = IntStream.of(lengths).sum();
        byte[] expected = link.fill(link.memory, size + AT * (lengths.length + 1));
        byte[] bytes = link.fill(link.c.memory(), size);
        long[] call = Arrays.copyOf(
                new long[] {0, size, cFlags | FI_DELIVERY_COMPLETE, DATA, link.region.key()}, 5 + 2 * lengths.length);
        int from = 0;
        int to = expected.length;
        for (int i = 0; i < lengths.length; i++) {
            to -= AT + lengths[i];
            System.arraycopy(bytes, from, expected, to, lengths[i]);
            from += lengths[i];
            call[5 + 2 * i] = link.region.address() + to;
            call[6 + 2 * i] = lengths[i];
        }

        link.c.tell("write", call);
        link.c.done(FI_WRITE);
        assertThat(CLink.bytes(link.memory, 0, expected.length)).isEqualTo(expected);
        if (cFlags == FI_REMOTE_CQ_DATA) {
            assertThat(link.next())
                    .isEqualTo(Done.success(0, Flags.REMOTE_WRITE | Flags.DATA, size, 0, DATA, link.peer));
        }

        link.fill(link.c.memory(), size);
        call[2] = 0;
        link.c.tell("read", call);
        link.c.done(FI_READ);
        assertThat(CLink.bytes(link.c.memory(), 0, size)).isEqualTo(bytes);
    }
}
