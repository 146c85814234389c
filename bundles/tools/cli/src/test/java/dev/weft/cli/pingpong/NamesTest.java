package dev.weft.cli.pingpong;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.api.Address;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesTest {
    @ParameterizedTest
    @CsvSource({
        "fi_sockaddr_in://10.1.2.3:47592, 2, 0200b9e80a0102030000000000000000",
        "fi_sockaddr_in6://[fd00:0:0:0:0:0:0:7]:258, 3, 0a00010200000000fd00000000000000000000000000000700000000",
        "fi_shm://ab, 9, 66695f73686d3a2f2f616200"
    })
    void namesHaveTheLayoutOfC(String text, int format, String littleEndian) throws IOException {
        assumeTrue(ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN));
        Names.Name name = new Names.Name(format, ByteBuffer.wrap(HexFormat.of().parseHex(littleEndian)));

        assertThat(Names.encode(new Address(text))).isEqualTo(name);
        assertThat(Names.decode(name)).isEqualTo(new Address(text));
    }

    @ParameterizedTest
    @CsvSource({"''", "0200b9e8", "0a00010200000000fd00000000000000", "1b00b9e80a0102030000000000000000"})
    void shortOrForeignNamesAreRefused(String bytes) {
        Names.Name name = new Names.Name(2, ByteBuffer.wrap(HexFormat.of().parseHex(bytes)));

        assertThatThrownBy(() -> Names.decode(name)).hasMessageContaining("neither text nor an IP address");
    }
}
