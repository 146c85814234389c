package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.AddressVector;
import dev.weft.api.ErrorCode;
import dev.weft.engine.files.SharedDirectory;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A made-up sender that writes the rings of the shm protocol badly. */
class ShmRingIT extends Witnessed {
    private static final int FILE_SIZE = 4096 + (16 << 10) + (832 << 10);
    private static final int MESSAGES = 4096 + (16 << 10);
    private static final int BULK = MESSAGES + (512 << 10);
    private static final long MAGIC = 0x5745_4654_5348_4D02L;

    private final SharedDirectory directory = new SharedDirectory(Path.of("/dev/shm"));

    ShmRingIT() throws InterruptedException {
        super("shm");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0007020000000008", // another lap
                "0000630000000008", // an unknown kind
                "00000200ffffffff", // a negative length
                "0000020000100000", // longer than the ring
                "0000030000000000", // an announcement without its words
                "0000090000000008", // a request without its words
                "0000090000000020", // a request for an answer, with bytes
                "00000a0000000008", // the continuation of no write
            })
    void badHeaderEndsItsConnection(String header) throws Exception {
        offer(ring().putLong(MESSAGES, HexFormat.fromHexDigitsToLong(header)));
        assertThat(warnings.next()).contains("ended the connection", "malformed frame");
    }

    @ParameterizedTest
    @CsvSource({
        "0000050000002000, 0, 0", // more data than was announced
        "0000050000000008, 99999, 0", // data for no message
        "0000060000000018, 0, 4611686018427387904", // a reference beyond the message
        "0000080000000000, 0, 1" // an end before the data
    })
    void badBulkFrameFailsItsReceive(String header, long first, long second) throws Exception {
        victim.endpoint().receive(new byte[5000], 0, 5000, AddressVector.ANY, 1);
        ByteBuffer file = ring().putLong(MESSAGES, 0x0000_0300_0000_0010L).putLong(MESSAGES + 32, 5000);
        offer(file.putLong(BULK, HexFormat.fromHexDigitsToLong(header))
                .putLong(BULK + 8, first)
                .putLong(BULK + 16, second));

        assertThat(victim.await().code()).isEqualTo(ErrorCode.PROTOCOL);
        assertThat(warnings.next()).contains("ended the connection");
    }

    @Test
    void randomBytesEndOnlyTheirConnections() throws Exception {
        for (int round = 0; round < 30; round++) {
            offer(ring().put(8, lab.bytes(FILE_SIZE - 8)));
            assertThat(warnings.next()).contains("ended the connection");
        }
    }

    @Test
    void fileOfAnotherVersionIsRefused() throws Exception {
        offer(ring().putLong(0, MAGIC + 1));
        assertThat(warnings.next()).contains("not of this version");
    }

    private static ByteBuffer ring() {
        return ByteBuffer.allocate(FILE_SIZE).order(ByteOrder.nativeOrder()).putLong(0, MAGIC);
    }

    /** Connects with this file, and waits until the victim has hung up. */
    private void offer(ByteBuffer file) throws IOException {
        long owner =
                HexFormat.fromHexDigitsToLong(victim.endpoint().address().text().replace("fi_shm://", ""));
        try (FileChannel channel =
                FileChannel.open(directory.file(owner, 1), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            channel.write(file);
        }
        try (SocketChannel socket = SocketChannel.open(UnixDomainSocketAddress.of(directory.socket(owner)))) {
            socket.write(ByteBuffer.allocate(16).putLong(0, 0xBAD).putLong(8, 1));
            Channels.newInputStream(socket).readAllBytes();
        }
        assertThat(directory.file(owner, 1)).doesNotExist();
    }
}
