package dev.weft.standalone;

import static dev.weft.standalone.CPeer.FI_DELIVERY_COMPLETE;
import static dev.weft.standalone.CPeer.FI_READ;
import static dev.weft.standalone.CPeer.FI_REMOTE_CQ_DATA;
import static dev.weft.standalone.CPeer.FI_REMOTE_WRITE;
import static dev.weft.standalone.CPeer.FI_WRITE;
import static dev.weft.standalone.LibfabricIT.DATA;
import static dev.weft.standalone.LibfabricIT.SIZES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Flags;
import dev.weft.conformance.Done;
import dev.weft.standalone.CLink.Stack;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Reads and writes between Weft and unmodified C libfabric, in both directions. */
@Timeout(60)
class LibfabricMemoryIT {
    /** Where remote accesses start, so that an address that is ignored shows. */
    private static final int AT = 4099;

    static Stream<Arguments> stacks() {
        return LibfabricIT.stacks();
    }

    /** Those that refuse an access by closing a connection which they can make again. */
    static Stream<Arguments> reconnecting() {
        return CLink.rows(stack -> stack != Stack.TCP_MSG && stack.provider.startsWith("tcp"));
    }

    @ParameterizedTest
    @MethodSource("stacks")
    void weftWritesAndReadsTheMemoryOfC(CLibrary library, Stack stack) throws Exception {
        for (boolean virtual : List.of(false, true)) {
            try (CLink link = new CLink(library, stack, true, virtual)) {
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
            try (CLink link = new CLink(library, stack, false, virtual)) {
                for (int size : SIZES) {
                    accessWeft(link, 0, size);
                    accessWeft(link, FI_REMOTE_CQ_DATA, size);
                }
                accessWeft(link, 0, 3, 5);
                accessWeft(link, FI_REMOTE_CQ_DATA, 2000, 1, 300_000, 77);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("reconnecting")
    void writeWithAWrongKeyFailsAndTheNextConnectsAgain(CLibrary library, Stack stack) throws Exception {
        try (CLink link = new CLink(library, stack, true, false)) {
            link.fill(link.memory, 8);
            assertThat(link.endpoint.write(link.memory, 0, 8, link.peer, 0, link.c.key() + 1, 1))
                    .isTrue();

            assertThat(link.next().error()).isNotNull();
            assertThat(CLink.bytes(link.c.memory(), 0, 8)).containsOnly(0);
            writeToC(link, 8, Flags.NONE);
        }
    }

    @ParameterizedTest
    @MethodSource("reconnecting")
    void writeOfCWithOneSegmentOutOfRangeTouchesNothing(CLibrary library, Stack stack) throws Exception {
        try (CLink link = new CLink(library, stack, false, false)) {
            link.fill(link.c.memory(), 16);
            link.c.tell("write", 0, 16, FI_DELIVERY_COMPLETE, 0, link.region.key(), 0, 8, CPeer.MEMORY - 4, 8);

            assertThat(link.c.readLine()).startsWith("failed");
            assertThat(CLink.bytes(link.memory, 0, 8)).containsOnly(0);
            assertThat(CLink.bytes(link.memory, CPeer.MEMORY - 4, 4)).containsOnly(0);
        }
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
