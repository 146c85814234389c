package dev.weft.rxd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Ranges;
import dev.weft.engine.Slab;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RequestTest {
    private static final int[] TYPES = {
        Wire.MESSAGE, Wire.TAGGED, Wire.READ, Wire.WRITE, Wire.ATOMIC, Wire.ATOMIC_FETCH, Wire.ATOMIC_COMPARE
    };
    private static final int AT = 24;

    private final Random random = new Random(1);
    private final Slab bytes = new Slab(Arena.ofAuto().allocate(AT + 256));

    @Test
    void whatIsWrittenIsReadBackAndEveryShorterPacketIsRefused() {
        for (int round = 0; round < 2000; round++) {
            Request written = randomRequest();
            written.write(bytes, AT);
            int id = random.nextInt();
            long sequence = random.nextLong();
            Wire.address(bytes, AT, 0, id, sequence);

            Request read = new Request();
            assertThat(read.read(bytes, AT, written.size() + 7)).isEqualTo(written.size());
            assertThat(fields(read)).isEqualTo(fields(written));
            assertThat(Wire.id(bytes, AT)).isEqualTo(id);
            assertThat(bytes.get(AT + Wire.SEQUENCE)).isEqualTo(sequence);
            int shorter = random.nextInt(written.size());
            assertThatThrownBy(() -> read.read(bytes, AT, shorter)).isInstanceOf(FabricException.class);
        }
    }

    @Test
    void noiseIsRefusedOrReadWithinItsPacket() {
        int accepted = 0;
        for (int round = 0; round < 20_000; round++) {
            byte[] noise = new byte[Wire.BASE_SIZE + random.nextInt(160)];
            for (int i = 0; i < noise.length; i++) {
                noise[i] = (byte) (random.nextBoolean() ? random.nextInt(9) : random.nextInt());
            }
            Slab exact = new Slab(Arena.ofAuto().allocateFrom(ValueLayout.JAVA_BYTE, noise));
            Request request = new Request();
            try {
                assertThat(request.read(exact, 0, noise.length)).isBetween(Wire.BASE_SIZE, noise.length);
                assertThat(request.length).isNotNegative();
                accepted++;
            } catch (FabricException e) {
                assertThat(e.code()).isEqualTo(ErrorCode.PROTOCOL);
            }
        }
        assertThat(accepted).isBetween(1000, 19_000);
    }

    private Request randomRequest() {
        Request request = new Request();
        request.type = TYPES[random.nextInt(TYPES.length)];
        request.flags = random.nextInt() & (Wire.HAS_TAG | Wire.HAS_DATA | Wire.INLINE);
        request.tag = request.has(Wire.HAS_TAG) ? random.nextLong() : 0;
        request.data = request.has(Wire.HAS_DATA) ? random.nextLong() : 0;
        request.length = 7;
        request.rangeCount = 1;
        if (!request.has(Wire.INLINE)) {
            request.length = random.nextLong(Long.MAX_VALUE);
            request.packets = random.nextLong();
            request.transfer = random.nextInt();
            request.rangeCount = random.nextInt(Ranges.MOST + 1);
        }
        for (int word = 0; request.type >= Wire.READ && word < 3 * request.rangeCount; word++) {
            request.ranges[word] = random.nextLong();
        }
        if (request.type >= Wire.ATOMIC) {
            request.atomicType = random.nextInt();
            request.atomicOperation = random.nextInt();
        }
        return request;
    }

    private static List<Object> fields(Request request) {
        return List.of(
                request.type,
                request.flags,
                request.tag,
                request.data,
                request.length,
                request.packets,
                request.transfer,
                request.rangeCount,
                Arrays.toString(request.ranges),
                request.atomicType,
                request.atomicOperation);
    }
}
