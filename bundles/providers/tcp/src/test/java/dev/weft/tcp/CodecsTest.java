package dev.weft.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Outbound;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** What the codecs write they read back, and what they read they either take or refuse with a reason. */
class CodecsTest {
    private static final int ROUNDS = 5000;
    private static final int[] WITH_TRANSFER = {
        Frame.MESSAGE, Frame.TAGGED, Frame.READ, Frame.RESPONSE, Frame.WRITE, Frame.READY_TO_SEND, Frame.RENDEZVOUS_DATA
    };

    private final Random random = new Random(4);
    private final Frame frame = new Frame();

    @Test
    void frameHeaderSurvivesARoundTripAndIsNotTakenBeforeItIsWhole() throws ProtocolException {
        for (int round = 0; round < ROUNDS; round++) {
            int operation = WITH_TRANSFER[random.nextInt(WITH_TRANSFER.length)];
            int id = operation >= Frame.READY_TO_SEND ? random.nextInt(1, 255) : 0;
            Sample sent = new Sample(random);
            int at = random.nextInt(8);
            ByteBuffer bytes = buffer(at + Frame.LONGEST_HEADER).position(at);
            Frame.write(bytes, operation, id, round, sent);

            assertThat(frame.read(bytes, at, random.nextInt(at, bytes.position())))
                    .isFalse();
            assertThat(frame.read(bytes, at, bytes.position())).isTrue();

            boolean announces = operation == Frame.READY_TO_SEND;
            boolean tagged = (announces && (sent.flags() & Flags.TAGGED) != 0) || operation == Frame.TAGGED;
            boolean hasData = (sent.flags() & Flags.DATA) != 0
                    && (tagged || announces || operation == Frame.MESSAGE || operation == Frame.WRITE);
            assertThat(frame.operation).isEqualTo(operation);
            assertThat(frame.operationData).isEqualTo(id);
            assertThat(frame.headerLength).isEqualTo(bytes.position() - at);
            assertThat(frame.flags).isEqualTo((tagged ? Flags.TAGGED : 0) | (hasData ? Flags.DATA : 0));
            assertThat(frame.tag).isEqualTo(tagged ? sent.tag() : 0);
            assertThat(frame.data).isEqualTo(hasData ? sent.data() : 0);
            assertThat(frame.wantsAcknowledgement).isEqualTo(sent.needsAcknowledgement() && operation != Frame.READ);
            assertThat(
                            announces
                                    ? frame.announcedLength
                                    : operation == Frame.READ ? frame.ranges.total() : frame.payloadLength)
                    .isEqualTo(sent.length());
        }
    }

    @Test
    void headerWithOneByteChangedIsRefusedOrStaysWithinItself() {
        int refused = 0;
        for (int round = 0; round < ROUNDS; round++) {
            ByteBuffer bytes = buffer(Frame.LONGEST_HEADER);
            Frame.write(bytes, WITH_TRANSFER[random.nextInt(WITH_TRANSFER.length)], 0, 0, new Sample(random));
            bytes.flip().put(random.nextInt(bytes.limit()), (byte) random.nextInt());
            try {
                if (frame.read(bytes, 0, bytes.limit())) {
                    assertThat(frame.headerLength).isBetween(Frame.BASE, bytes.limit());
                    assertThat(frame.payloadLength | frame.announcedLength | frame.ranges.total())
                            .isNotNegative();
                }
            } catch (ProtocolException _) {
                refused++;
            }
        }
        assertThat(refused).isBetween(ROUNDS / 10, ROUNDS / 2);
    }

    @Test
    void greetingSurvivesARoundTrip() throws ProtocolException {
        for (int length = 0; length <= Greeting.MOST_DATA; length++) {
            for (Greeting.Type type : Greeting.Type.values()) {
                byte[] data = new byte[length];
                random.nextBytes(data);
                Greeting read = Greeting.decode(
                        ByteBuffer.wrap(new Greeting(type, data).encode().array()));
                assertThat(read.type).isEqualTo(type);
                assertThat(read.data).isEqualTo(data);
                assertThat(type == Greeting.Type.REJECT || read.order.equals(ByteOrder.nativeOrder()))
                        .isTrue();
            }
        }
    }

    @Test
    void rdmTermsSurviveARoundTrip() throws ProtocolException {
        for (int round = 0; round < ROUNDS; round++) {
            RdmTerms terms = new RdmTerms(
                    random.nextBoolean(),
                    random.nextBoolean(),
                    random.nextBoolean(),
                    random.nextInt(1 << 16),
                    random.nextInt());
            Greeting.Type type = random.nextBoolean() ? Greeting.Type.REQUEST : Greeting.Type.ACCEPT;
            assertThat(RdmTerms.of(Greeting.decode(terms.in(type).encode().order(ByteOrder.BIG_ENDIAN))))
                    .isEqualTo(terms);
        }
    }

    private ByteBuffer buffer(int size) {
        return ByteBuffer.allocate(size).order(random.nextBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    }

    /** An envelope without bytes behind it. */
    private static final class Sample extends Outbound {
        private final boolean acknowledged;

        Sample(Random random) {
            acknowledged = random.nextBoolean();
            long length = random.nextLong() >>> random.nextInt(2, Long.SIZE);
            start(
                    (random.nextBoolean() ? Flags.DATA : 0) | (random.nextBoolean() ? Flags.TAGGED : 0),
                    random.nextLong(),
                    random.nextLong(),
                    length);
        }

        @Override
        public boolean needsAcknowledgement() {
            return acknowledged;
        }

        @Override
        public Object buffer() {
            throw new AssertionError("a header needs no bytes");
        }

        @Override
        public long offset() {
            return 0;
        }

        @Override
        public long contiguous() {
            return remaining();
        }

        @Override
        public void complete() {}

        @Override
        public void fail(FabricException cause) {}
    }
}
