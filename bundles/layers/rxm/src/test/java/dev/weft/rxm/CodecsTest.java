package dev.weft.rxm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Address;
import dev.weft.api.Flags;
import dev.weft.engine.Slab;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What is written is read back, for seeded values. */
class CodecsTest {
    private final Random random = new Random(1);

    @Test
    void headerKeepsItsFields() {
        Packet packet = new Packet(0);
        Slab slab = new Slab(Arena.ofAuto().allocate(Header.SIZE));
        Header header = new Header();
        for (int round = 0; round < 1000; round++) {
            int type = random.nextInt(256);
            long id = random.nextLong();
            long total = random.nextLong();
            long data = random.nextLong();
            long tag = random.nextLong();
            int flags = random.nextInt(4); // TAGGED and DATA
            boolean tagged = (flags & Flags.TAGGED) != 0;
            random.nextBytes(packet.bytes);

            Header.write(packet, type, id, tagged ? Header.TAGGED : Header.MESSAGE, total, flags, data, tag);
            Header.address(packet, Header.OWN_INDEX);
            slab.write(0, packet.bytes, 0, Header.SIZE);
            header.read(slab, Header.SIZE);

            assertThat(new long[] {header.type, header.id, header.total, header.flags, header.data, header.tag})
                    .containsExactly(type, id, total, flags, (flags & Flags.DATA) != 0 ? data : 0, tagged ? tag : 0);
        }
    }

    @Test
    void greetingKeepsItsIdAndTheListeningAddress() {
        for (int round = 0; round < 1000; round++) {
            Greeting greeting = new Greeting(random.nextInt(), random.nextInt());
            String host = List.of("fi_sockaddr_in://127.0.0.1:", "fi_sockaddr_in6://[::1]:", "other://")
                    .get(round % 3);
            Address listening = new Address(host + random.nextInt(1, 65_536));
            int bufferSize = random.nextInt(1 << 20);

            byte[] request = greeting.request(listening, bufferSize);

            assertThat(Greeting.ofRequest(request, bufferSize)).isEqualTo(greeting);
            assertThat(Greeting.sender(new Address(host + 7), request)).isEqualTo(listening);
            assertThat(Greeting.ofAccept(greeting.accept())).isEqualTo(greeting);
        }
    }

    @Test
    void addressesRankByNumberAndNotAsText() {
        List<Address> rising = Stream.of("127.0.0.9:10000", "127.0.0.10:9", "127.0.0.10:40000", "127.0.0.200:1")
                .map(text -> new Address("fi_sockaddr_in://" + text))
                .toList();

        for (int one = 0; one < rising.size(); one++) {
            for (int other = 0; other < rising.size(); other++) {
                assertThat(Greeting.outranks(rising.get(one), rising.get(other)))
                        .isEqualTo(one > other);
            }
        }
    }
}
