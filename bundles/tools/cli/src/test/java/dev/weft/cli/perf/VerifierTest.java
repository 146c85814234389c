package dev.weft.cli.perf;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.Progress;
import dev.weft.api.Threading;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class VerifierTest {
    private static final int SIZE = 21;

    private final Plan plan =
            new Plan("any", Workload.STREAM, SIZE, BufferKind.HEAP, Threading.SAFE, Progress.MANUAL, true);
    private final byte[] memory = new byte[(int) plan.bufferSize()];
    private final Verifier verifier = new Verifier(plan, MemorySegment.ofArray(memory), MemorySegment.ofArray(memory));

    @Test
    void findsAFlippedBitInEveryByte() {
        for (int at = 0; at < SIZE; at++) {
            int place = at;
            long number = verifier.fill(place);
            memory[place * SIZE + at] ^= 4;
            assertThatThrownBy(() -> verifier.check(place, SIZE, number)).hasMessageEndingWith("corrupt at byte " + at);
        }
    }

    @Test
    void findsAMessageThatIsOutOfOrderShortOrStale() {
        IntStream.range(0, 3).forEach(verifier::fill);

        assertThatThrownBy(() -> verifier.check(0, SIZE, 1)).hasMessage("message 1 arrived in the place of message 0");
        assertThatThrownBy(() -> verifier.check(1, 20, 1)).hasMessage("message 1 has 20 bytes, not 21");
        System.arraycopy(memory, 0, memory, 2 * SIZE, SIZE);
        assertThatThrownBy(() -> verifier.check(2, SIZE, 2)).hasMessageContaining("corrupt");
    }
}
