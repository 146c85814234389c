package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weft.api.Address;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointType;
import dev.weft.api.ErrorCode;
import dev.weft.api.Event;
import dev.weft.api.Flags;
import dev.weft.api.MemoryRegion;
import dev.weft.api.RegionOptions;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Speaks to the layer from a bare connected endpoint of tcp, in packets that are written out here. */
@Timeout(60)
class RxmPacketsIT {
    private static final int EAGER = 0;
    private static final int SEGMENT = 1;
    private static final int ANNOUNCEMENT = 2;
    private static final int ATOMIC = 4;
    private static final long TAG = 5;
    private static final long ANNOUNCED_INDEX = 0x77656674;

    private final Lab lab = new Lab(Platform.registry(), () -> Platform.fastest("tcp;ofi_rxm"));
    private final Warnings warnings = new Warnings();
    private final Node layer = lab.node();
    private final Node bystander = lab.node();
    private final Node raw = lab.node(hints -> hints.provider("tcp").endpointType(EndpointType.CONNECTED));

    @AfterEach
    void close() {
        lab.close();
        warnings.close();
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                fault("shorter than its header", bytes(63)),
                fault("longer than was agreed", packet(EAGER, 16_385)),
                fault("unknown version", packet(EAGER, 0).put(0, (byte) 5)),
                fault("unknown version", packet(EAGER, 0).put(32, (byte) 4)),
                fault("not announced", packet(EAGER, 0).putLong(8, 1)),
                fault("unknown type 6", packet(6, 0)),
                fault("unknown operation", packet(EAGER, 0).put(34, (byte) 2)),
                fault("eager packet is not as long", packet(EAGER, 8).putLong(40, 9)),
                fault("lacks its first", segment(1, 2, 100)),
                fault("segment is not as long", segment(0, 1, 100).putShort(2, (short) 9)),
                fault("first segment is as long", segment(0, 1, -1)),
                fault("out of order", segment(0, 1, 100), segment(2, 2, 100)),
                fault("out of order", segment(0, 1, 100), segment(1, 2, 100).putLong(16, 9)),
                fault("do not add up", segment(0, 1, 15), segment(1, 3, 15)),
                fault("do not add up", segment(0, 1, 100), segment(1, 3, 100)),
                fault("cut short", packet(ANNOUNCEMENT, 96)),
                fault("more than four", packet(ANNOUNCEMENT, 104).put(160, (byte) 5)),
                fault("longer than its message", announcement(8, -8)),
                fault("ranges do not add up", announcement(9, 8)),
                fault("not begun", packet(3, 0)),
                fault("not asked", packet(5, 8).putLong(16, -1)),
                fault("atomic is not as long", packet(ATOMIC, 8)),
                fault("kind does not fit", sum(0, 1).put(34, (byte) 8)),
                fault("more than four", sum(0, 1).put(58, (byte) 5)),
                fault("more than a packet holds", sum(0, (1L << 61) + 1)),
                fault("operands do not fit", sum(0, 2)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("faults")
    void malformedPacketCostsOnlyItsConnection(String complaint, List<ByteBuffer> packets) throws InterruptedException {
        assertBystanderIsServed();
        connect();

        packets.forEach(this::send);

        lab.nextEvent(raw, Event.Ended.class);
        assertThat(warnings.next()).contains(complaint);
        assertBystanderIsServed();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 7, 9})
    void requestInAnotherProtocolIsRefused(int wrongByte) throws InterruptedException {
        raw.connect(
                layer.endpoint().address(), request().put(wrongByte, (byte) 9).array());

        assertThat(lab.nextEvent(raw, Event.Ended.class).data()).isEqualTo(ByteBuffer.wrap(new byte[] {1, 1}));
        assertThat(warnings.next()).contains("rejected a connection");
    }

    @Test
    void messageThatIsCutOffFailsItsReceive() {
        connect();
        layer.receive(100, TAG, 0);
        send(segment(0, 1, 100));
        lab.next(raw).succeeded();

        lab.close(raw);

        assertThat(lab.next(layer).code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
    }

    @Test
    void announcementMayNameSeveralRanges() {
        connect();
        byte[] contents = lab.bytes(30);
        MemoryRegion region = raw.domain().register(MemorySegment.ofArray(contents), RegionOptions.READ_ONLY);
        byte[] buffer = layer.receive(30, TAG, 0);
        ByteBuffer announcement = announcement(30, 10).putLong(16, 77).put(160, (byte) 3);
        announcement.putLong(80, region.key());
        announcement.putLong(112, 10).putLong(120, 20).putLong(128, region.key());

        ByteBuffer answer = ask(announcement);

        assertThat(answer.get(1)).isEqualTo((byte) 3);
        assertThat(answer.getLong(8)).as("the index that was announced").isEqualTo(12);
        assertThat(answer.getLong(16)).isEqualTo(77);
        lab.next(layer).succeeded();
        assertThat(buffer).isEqualTo(contents);
    }

    @Test
    void atomicThatCannotBeDoneFailsAlone() {
        connect();
        MemorySegment memory = Arena.ofAuto().allocate(8, 8);
        long key = layer.domain().register(memory, RegionOptions.READ_WRITE).key();

        assertThat(statusOf(sum(key + 1, 1))).isEqualTo(-13);
        assertThat(statusOf(sum(key, 1).put(56, (byte) 12)))
                .as("of a long double")
                .isEqualTo(-95);
        assertThat(statusOf(sum(key, 1))).isZero();
        assertThat(memory.get(ValueLayout.JAVA_LONG, 0)).isEqualTo(3);
    }

    @Test
    void peerThatReadsNoAnswersIsHeldBackAndLaterGetsThemAll() {
        connect();
        MemorySegment memory = Arena.ofAuto().allocate(4096, 8);
        long key = layer.domain().register(memory, RegionOptions.READ_WRITE).key();
        ByteBuffer fetch = packet(ATOMIC, 96 + 4096).put(0, sum(key, 512), 0, 168);
        fetch.put(34, (byte) 7).putLong(40, 96 + 4096);
        byte[] request = new byte[fetch.capacity()];
        fetch.get(0, request);
        int asked = 0;
        for (int before = -1; asked != before; lab.settle()) {
            before = asked;
            while (raw.endpoint().send(request, 0, request.length, Endpoint.CONNECTED_PEER, 0)) {
                assertThat(++asked).isLessThan(50_000);
            }
        }
        assertThat(memory.get(ValueLayout.JAVA_LONG, 0)).isLessThan(3L * asked);
        assertBystanderIsServed();

        for (int number = 0; number < asked; number++) {
            raw.done().clear();
            byte[] answer = raw.receiveUntagged(72 + 4096, 1);
            lab.pollUntil(
                    () -> raw.done().stream().anyMatch(done -> done.succeeded().context() == 1));
            assertThat(ByteBuffer.wrap(answer).order(ByteOrder.nativeOrder()).getLong(72))
                    .isEqualTo(3L * number);
        }
    }

    @Test
    void peerThatDefersIsDialledAgainAndOneThatRefusesIsNot() {
        Address address = raw.domain().listen(raw.events()).address();

        layer.endpoint().send(new byte[1], 0, 1, layer.peers().insert(address), 0);
        lab.nextEvent(raw, Event.Requested.class).request().reject(new byte[] {1, 2});
        lab.nextEvent(raw, Event.Requested.class).request().reject(new byte[] {1, 1});

        assertThat(lab.next(layer).code()).isEqualTo(ErrorCode.REJECTED);
    }

    @Test
    void taggedMessagesWithoutAHeaderKeepTheirPlace() {
        connect();
        send(packet(EAGER, 1));
        raw.endpoint().send(new byte[] {7, 8}, 0, 2, Endpoint.CONNECTED_PEER, TAG, 41, Flags.TAGGED | Flags.DATA, 0);
        send(packet(EAGER, 3));

        layer.receive(9, TAG, 0);
        byte[] second = layer.receive(2, TAG, 0);
        layer.receive(9, TAG, 0);

        assertThat(lab.next(layer, 3))
                .extracting(Done::length, Done::data)
                .containsExactly(tuple(1L, 0L), tuple(2L, 41L), tuple(3L, 0L));
        assertThat(second).containsExactly(7, 8);
    }

    private void assertBystanderIsServed() {
        bystander.send(new byte[1], layer, 1, 0);
        layer.receive(1, 1, 0);
        lab.next(layer).succeeded();
        lab.next(bystander).succeeded();
    }

    private void connect() {
        raw.connect(layer.endpoint().address(), request().array());
        lab.nextEvent(raw, Event.Connected.class);
    }

    @SuppressWarnings("ByteBufferBackingArray") // each is the whole of its array
    private void send(ByteBuffer packet) {
        raw.sendUntagged(packet.array(), layer, Flags.NONE, 0);
    }

    private ByteBuffer ask(ByteBuffer packet) {
        byte[] answer = raw.receiveUntagged(100, 1);
        send(packet);
        assertThat(lab.next(raw, 2)).allSatisfy(Done::succeeded);
        return ByteBuffer.wrap(answer).order(ByteOrder.nativeOrder());
    }

    private int statusOf(ByteBuffer atomic) {
        return ask(atomic).order(ByteOrder.BIG_ENDIAN).getInt(64);
    }

    private static Arguments fault(String complaint, ByteBuffer... packets) {
        return Arguments.of(complaint, List.of(packets));
    }

    private ByteBuffer request() {
        String listening = raw.domain().listen(raw.events()).address().text();
        short port = (short) Integer.parseInt(listening.replaceAll(".*:", ""));
        ByteBuffer request =
                bytes(24).put(new byte[] {1, 2, 4, 3}).putShort(port).put(new byte[] {2, 0});
        return request.putInt(16_384).putInt(128).putLong(4711L << 32 | 12);
    }

    private static ByteBuffer packet(int type, int payload) {
        ByteBuffer packet = bytes(64 + payload).put(0, (byte) 4).put(1, (byte) type);
        packet.putLong(8, ANNOUNCED_INDEX);
        return packet.put(32, (byte) 2).put(34, (byte) 1).putLong(40, payload).putLong(56, TAG);
    }

    /** Ten bytes of a message. */
    private static ByteBuffer segment(int number, int place, long total) {
        return packet(SEGMENT, 10)
                .putShort(2, (short) 10)
                .putInt(4, number)
                .putLong(24, place)
                .putLong(40, total);
    }

    private static ByteBuffer announcement(long total, long firstRange) {
        return packet(ANNOUNCEMENT, 104)
                .putLong(40, total)
                .putLong(72, firstRange)
                .put(160, (byte) 1);
    }

    /** Adds 3 to a 64-bit number. */
    private static ByteBuffer sum(long key, long count) {
        ByteBuffer packet = packet(ATOMIC, 104).put(34, (byte) 6).put(56, new byte[] {6, 2, 1});
        return packet.putLong(72, count).putLong(80, key).putLong(160, 3);
    }

    private static ByteBuffer bytes(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
    }
}
