package dev.weft.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.AddressVector;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayerTest {
    private static final int SIZE = 10_000;

    private ResumingLayer layer;
    private final Rig rig = new Rig(1 << 20, sink -> {
        layer = new ResumingLayer(sink);
        return layer;
    });

    @AfterEach
    void close() {
        rig.close();
    }

    @ParameterizedTest
    @CsvSource({"3,true", "8,true", "5008,true", "10007,true", "5008,false"})
    void halfReceivedMessageMovesToAnotherTransport(int movedFirst, boolean expected) {
        byte[] message = new byte[SIZE];
        new Random(1).nextBytes(message);
        byte[] buffer = new byte[SIZE];
        Runnable post = () -> rig.endpoint.receiveTagged(buffer, 0, SIZE, AddressVector.ANY, 7, 0, 1);
        if (expected) {
            post.run();
        }
        rig.endpoint.sendTagged(message, 0, SIZE, rig.peers.insert(Wire.ADDRESS), 7, 2);

        layer.first.move(movedFirst);
        if (!expected) {
            post.run();
        }
        layer.failOver();
        assertThat(rig.poll()).isEmpty();

        int arrived = Math.max(0, movedFirst - ResumingLayer.HEADER);
        assertThat(layer.second.move(Long.MAX_VALUE)).isEqualTo(ResumingLayer.HEADER + SIZE - arrived);
        assertThat(rig.poll()).containsExactly(new Rig.Ended(1, SIZE, 0, null), new Rig.Ended(2, SIZE, 0, null));
        assertThat(buffer).isEqualTo(message);
    }
}
