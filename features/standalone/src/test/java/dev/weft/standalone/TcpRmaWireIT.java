package dev.weft.standalone;

import static dev.weft.standalone.RawPeer.ACKNOWLEDGE;
import static dev.weft.standalone.RawPeer.CLEAR_TO_SEND;
import static dev.weft.standalone.RawPeer.HAS_DATA;
import static dev.weft.standalone.RawPeer.MESSAGE;
import static dev.weft.standalone.RawPeer.READ;
import static dev.weft.standalone.RawPeer.READY_TO_SEND;
import static dev.weft.standalone.RawPeer.RENDEZVOUS_DATA;
import static dev.weft.standalone.RawPeer.RESPONSE;
import static dev.weft.standalone.RawPeer.TAGGED;
import static dev.weft.standalone.RawPeer.WRITE;
import static dev.weft.standalone.RawPeer.frame;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Capability;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import dev.weft.api.RegionOptions;
import dev.weft.conformance.Node;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The frames of RMA and of acknowledgements, as a plain socket sees them and gets them wrong. */
class TcpRmaWireIT extends Witnessed {
    private static final byte[] NOTHING = {};

    private final RawPeer raw = new RawPeer(victim);
    private final long number = victim.peers().insert(raw.address());
    private final MemorySegment memory = victim.domain().allocate(8).segment();
    private final long key =
            victim.domain().register(memory, RegionOptions.READ_WRITE).key();

    TcpRmaWireIT() throws InterruptedException, IOException {
        super("tcp");
    }

    @AfterEach
    void hangUp() throws IOException {
        raw.close();
    }

    @Test
    void fourSegmentsAreScatteredAndGathered() throws Exception {
        byte[] payload = {1, 2, 3, 4};
        raw.send(frame(WRITE, HAS_DATA | ACKNOWLEDGE, 0, payload, 99, 6, 2, key, 8, 0, key, 0, 1, key, 3, 1, key));
        assertThat(raw.next().operationData()).isEqualTo(2);
        assertThat(victim.await().succeeded().data()).isEqualTo(99);
        assertThat(memory.toArray(ValueLayout.JAVA_BYTE)).containsExactly(3, 0, 0, 4, 0, 0, 1, 2);

        raw.send(frame(READ, 0, 0, NOTHING, 3, 1, key, 0, 1, key, 7, 1, key, 6, 1, key));
        assertThat(raw.next())
                .isEqualTo(new RawPeer.Received(RESPONSE, 0, 0, List.of(), ByteBuffer.wrap(new byte[] {4, 3, 2, 1})));
    }

    @ParameterizedTest
    @CsvSource({
        "0, unknown, no region has the key",
        "0, withheld, does not give that right",
        "7, right, not within the region",
        "-1, right, not within the region",
        "9223372036854775807, right, not within the region",
        "-9223372036854775808, right, not within the region"
    })
    void oneBadSegmentKeepsAllFromBeingTouched(long address, String kindOfKey, String reason) throws Exception {
        for (boolean writes : new boolean[] {true, false}) {
            RegionOptions other = writes ? RegionOptions.READ_ONLY : RegionOptions.WRITE_ONLY;
            long second = switch (kindOfKey) {
                case "unknown" -> key + 1;
                case "withheld" -> victim.domain().register(memory, other).key();
                default -> key;
            };
            try (RawPeer peer = new RawPeer(victim)) {
                peer.send(frame(
                        writes ? WRITE : READ,
                        0,
                        0,
                        writes ? new byte[] {1, 1, 1} : NOTHING,
                        0,
                        1,
                        key,
                        address,
                        2,
                        second));
                assertThat(warnings.next()).contains(reason);
                peer.awaitEnd();
            }
        }
        assertThat(memory.toArray(ValueLayout.JAVA_BYTE)).containsOnly(0);
    }

    @ParameterizedTest
    @CsvSource({
        "1, 1, writes 3 bytes to segments of 2",
        "2, 2, writes 3 bytes to segments of 4",
        "4, -1, has the length -1",
        "1, 9223372036854775807, has the length 9223372036854775807"
    })
    void segmentsThatDoNotAddUpToThePayloadAreRefused(long first, long second, String reason) throws Exception {
        raw.send(frame(WRITE, 0, 0, new byte[] {1, 1, 1}, 0, first, key, 0, second, key));
        assertThat(warnings.next()).contains(reason);
        raw.awaitEnd();
        assertThat(memory.toArray(ValueLayout.JAVA_BYTE)).containsOnly(0);
    }

    @Test
    void answersEachEndTheOldestOperationOfTheirKind() throws Exception {
        byte[] read = new byte[2];
        victim.endpoint().read(read, 0, 2, number, 10, 11, Flags.NONE, 1);
        victim.endpoint().write(new byte[] {5}, 0, 1, number, 20, 21, 22, Flags.DATA, 2);
        victim.endpoint().send(NOTHING, 0, 0, number, 0, 0, Flags.DELIVERY_COMPLETE, 3);
        ByteBuffer none = ByteBuffer.wrap(NOTHING);
        assertThat(List.of(raw.next(), raw.next(), raw.next()))
                .containsExactly(
                        new RawPeer.Received(READ, 0, 0, List.of(10L, 2L, 11L), none),
                        new RawPeer.Received(
                                WRITE,
                                HAS_DATA | ACKNOWLEDGE,
                                0,
                                List.of(22L, 20L, 1L, 21L),
                                ByteBuffer.wrap(new byte[] {5})),
                        new RawPeer.Received(MESSAGE, ACKNOWLEDGE, 0, List.of(), none));

        raw.acknowledge();
        raw.send(frame(RESPONSE, 0, 0, new byte[] {8, 9}));
        raw.acknowledge();
        assertThat(List.of(victim.await(), victim.await(), victim.await()))
                .extracting(done -> done.succeeded().context())
                .containsExactly(2L, 1L, 3L);
        assertThat(read).containsExactly(8, 9);
    }

    @Test
    void rendezvousIsAcknowledgedInThePlaceOfItsData() throws Exception {
        int flags = Flags.TAGGED | Flags.DELIVERY_COMPLETE;
        victim.endpoint().send(new byte[300_000], 0, 300_000, number, 0, 0, flags, 1);
        victim.endpoint().send(NOTHING, 0, 0, number, 0, 0, flags, 2);
        RawPeer.Received announcement = raw.next();
        assertThat(announcement.operation()).isEqualTo(READY_TO_SEND);
        assertThat(announcement.flags())
                .as("C goes by the flags of the announcement")
                .isEqualTo(ACKNOWLEDGE);
        assertThat(raw.next().operation()).isEqualTo(TAGGED);
        raw.send(frame(CLEAR_TO_SEND, 0, announcement.operationData(), NOTHING));
        assertThat(raw.next().operation()).isEqualTo(RENDEZVOUS_DATA);

        for (long context : new long[] {2, 1}) {
            raw.acknowledge();
            assertThat(victim.await().succeeded().context()).isEqualTo(context);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void responseOfAnotherLengthFailsTheReadAndTouchesNothing(int length) throws Exception {
        byte[] read = new byte[4];
        victim.endpoint().read(read, 0, 2, number, 0, 0, Flags.NONE, 1);
        raw.next();
        raw.send(frame(RESPONSE, 0, 0, lab.bytes(length)));

        assertThat(victim.await().code()).isEqualTo(ErrorCode.PROTOCOL);
        assertThat(warnings.next()).contains("a read of 2 bytes with " + length);
        assertThat(read).containsOnly(0);
    }

    @Test
    void peerThatAsksWithoutListeningIsHeldBackUntilItListens() throws Exception {
        int count = 1100;
        long large = victim.domain()
                .register(victim.domain().allocate(32 << 20).segment(), RegionOptions.READ_ONLY)
                .key();
        ByteArrayOutputStream requests = new ByteArrayOutputStream();
        requests.write(frame(READ, 0, 0, NOTHING, 0, 32 << 20, large));
        for (int i = 0; i < count; i++) {
            requests.write(frame(READ, 0, 0, NOTHING, 0, 8, key));
        }
        requests.write(frame(MESSAGE, 0, 0, NOTHING));
        victim.receiveUntagged(0, 1);
        raw.send(requests.toByteArray());
        lab.settle();
        assertThat(victim.done()).isEmpty();

        for (int i = 0; i <= count; i++) {
            assertThat(raw.next().payload().remaining()).isEqualTo(i == 0 ? 32 << 20 : 8);
        }
        victim.await().succeeded();
    }

    @Test
    void taggedMessageInTheFormOfOlderReleasesIsTaken() throws Exception {
        byte[] buffer = victim.receive(1, 9, 1);
        raw.send(frame(MESSAGE, 0x80 | HAS_DATA, 0, new byte[] {3}, 5, 9));
        assertThat(victim.await().succeeded().data()).isEqualTo(5);
        assertThat(buffer).containsExactly(3);
    }

    @ParameterizedTest
    @CsvSource({"1, opened without that capability", "2, read was refused"})
    void operationThatTheEndpointWasNotOpenedForEndsTheConnection(int operation, String reason) throws Exception {
        Node plain = lab.node(hints -> hints.capabilities(Capability.MESSAGE));

        try (RawPeer peer = new RawPeer(plain)) {
            peer.send(operation == TAGGED ? frame(TAGGED, 0, 0, NOTHING, 0) : frame(READ, 0, 0, NOTHING, 0, 1, key));
            assertThat(warnings.next()).contains(reason);
            peer.awaitEnd();
        }
    }

    @Test
    void announcementThatReusesALiveIdEndsTheConnection() throws Exception {
        raw.send(frame(READY_TO_SEND, 0, 1, NOTHING, 0, 10));
        raw.send(frame(READY_TO_SEND, 0, 1, NOTHING, 0, 10));
        assertThat(warnings.next()).contains("transfer 1 twice");
        raw.awaitEnd();
    }
}
