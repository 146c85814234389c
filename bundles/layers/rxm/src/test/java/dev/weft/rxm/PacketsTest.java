package dev.weft.rxm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The pool has a bound, and serves whichever size is in use. */
class PacketsTest {
    private final Packets packets = new Packets();

    @Test
    void packetIsReusedAfterAnotherSizeHasFilledThePool() {
        take(1000).forEach(packets::give);

        Packet small = packets.take(8);
        packets.give(small);
        assertThat(packets.take(8)).isSameAs(small);
    }

    @Test
    void keepsAboutFourMebibytes() {
        List<Packet> burst = take(1000);
        burst.forEach(packets::give);

        assertThat(take(1000).stream().filter(burst::contains).count()).isBetween(250L, 256L);
    }

    private List<Packet> take(int count) {
        return Stream.generate(() -> packets.take(16 << 10)).limit(count).toList();
    }
}
