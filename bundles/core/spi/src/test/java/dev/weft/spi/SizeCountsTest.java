package dev.weft.spi;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SizeCountsTest {
    @ParameterizedTest
    @CsvSource({
        "0_64, 0, 64",
        "64_512, 65, 512",
        "512_1K, 513, 1024",
        "1K_4K, 1025, 4096",
        "4K_64K, 4097, 65536",
        "64K_256K, 65537, 262144",
        "256K_1M, 262145, 1048576",
        "1M_4M, 1048577, 4194304",
        "4M_UP, 4194305, 8589934592"
    })
    void bucketsEndWhereLibfabricsDo(String name, long least, long most) {
        SizeCounts counts = new SizeCounts();
        counts.add(least);
        counts.add(most);

        int bucket = SizeCounts.BUCKETS.indexOf(name);
        assertThat(counts.filled()).containsExactly(bucket);
        assertThat(counts.count(bucket)).isEqualTo(counts.count()).isEqualTo(2);
        assertThat(counts.bytes(bucket)).isEqualTo(counts.bytes()).isEqualTo(least + most);
    }
}
