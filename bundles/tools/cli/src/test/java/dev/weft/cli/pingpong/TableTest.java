package dev.weft.cli.pingpong;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class TableTest {
    @Test
    void rowsAbbreviateAsThoseOfC() {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        Table table = new Table(new PrintStream(text, true, StandardCharsets.UTF_8));

        table.add(8, 0, 0, 1);
        table.add(0, 999, 999, 1_998_000);
        table.add(1536, 2_500_000, 2_499_000, 10_000_000_000L);
        table.add(6 << 20, 1000, 1001, 4_000_000_000L);

        assertThat(text.toString(StandardCharsets.UTF_8).lines())
                .containsExactly(
                        "bytes   #sent   #ack     total       time     MB/sec    usec/xfer   Mxfers/sec",
                        "0       999     =999     0           0.00s      0.00       1.00       1.00",
                        "1.5k    2m      +1k      7.1g       10.00s    768.00       2.00       0.50",
                        "6m      1k      -1       11g         4.00s   3145.73    2000.00       0.00");
    }
}
