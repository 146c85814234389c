package dev.weft.cli.pingpong;

import java.io.PrintStream;
import java.util.List;
import java.util.Locale;

/** The results in {@code fi_pingpong}'s columns, so that what reads its output reads this. */
final class Table {
    private static final String HEADER =
            "bytes   #sent   #ack     total       time     MB/sec    usec/xfer   Mxfers/sec";

    private final PrintStream out;
    private boolean started;

    Table(PrintStream out) {
        this.out = out;
    }

    void add(int size, int sent, long answered, long nanos) {
        if (sent == 0) {
            return;
        }
        if (!started) {
            out.println(HEADER);
            started = true;
        }
        long transfers = 2L * sent;
        long bytes = transfers * size;
        double micros = nanos / 1e3;
        String answers =
                sent == answered ? "=" + count(sent) : (sent > answered ? "+" : "-") + count(Math.abs(sent - answered));
        out.println(String.format(
                Locale.ROOT,
                "%-8s%-8s%-9s%-8s%8.2fs%10.2f%11.2f%11.2f",
                size(size),
                count(sent),
                answers,
                size(bytes),
                micros / 1e6,
                bytes / micros,
                micros / transfers,
                transfers / micros));
    }

    /** Rounded down, with tenths below ten. */
    private static String size(long bytes) {
        int power = Math.min(3, (63 - Long.numberOfLeadingZeros(bytes | 1)) / 10);
        long unit = 1L << (10 * power);
        long tenths = bytes / unit < 10 ? bytes % unit * 10 / unit : 0;
        return bytes / unit
                + (tenths == 0 ? "" : "." + tenths)
                + List.of("", "k", "m", "g").get(power);
    }

    private static String count(long count) {
        int power = Math.min(3, (Long.toString(count).length() - 1) / 3);
        return count / Math.powExact(1000L, power) + List.of("", "k", "m", "b").get(power);
    }
}
