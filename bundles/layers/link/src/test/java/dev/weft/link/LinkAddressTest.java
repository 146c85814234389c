package dev.weft.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.Address;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LinkAddressTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            shm          | fi_shm://00000000000000ab           | shm=00000000000000ab
            tcp          | fi_sockaddr_in://10.0.0.5:4711      | tcp=10.0.0.5:4711
            udp;ofi_rxd  | fi_sockaddr_in6://[fe80::1%eth0]:1  | udp+ofi_rxd=[fe80::1%eth0]:1
            ''           | fi_sockaddr_in://10.0.0.5:4711      | 10.0.0.5:4711
            efa          | fi_addr_efa://[fe80::1]:1:2,a=b c   | efa=fi_addr_efa%3A%2F%2F%5Bfe80%3A%3A1%5D%3A1%3A2%2Ca%3Db+c
            """)
    void entryIsShortAndReadsBack(String stack, String ofPath, String text) {
        LinkAddress.Entry entry = new LinkAddress.Entry(stack, new Address(ofPath));
        LinkAddress twice = new LinkAddress(List.of(entry, entry));
        assertThat(twice.address()).hasToString("fi_link://" + text + "," + text);
        assertThat(LinkAddress.parse(twice.address())).isEqualTo(twice);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "fi_link://",
                "fi_shm://00000000000000ab",
                "fi_link://tcp=",
                "fi_link://host",
                "fi_link://a:1,,b:2"
            })
    void malformedAddressIsNamed(String text) {
        assertThatThrownBy(() -> LinkAddress.parse(new Address(text + "#secret")))
                .hasMessageStartingWith("'" + text + "' is no link address");
    }

    @Test
    void overlongAddressIsRefused() {
        assertThatThrownBy(() -> LinkAddress.parse(new Address("fi_link://" + "a:1,".repeat(1_000_000))))
                .hasMessageContaining("at most 8192 characters");
    }
}
