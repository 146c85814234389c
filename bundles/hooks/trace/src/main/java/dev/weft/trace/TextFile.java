package dev.weft.trace;

import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Pattern;

/** A line for each endpoint, and then one for each entry. */
final class TextFile {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSSSSSSSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    /** Addresses and reasons come from bundles and peers, and must neither steer a terminal nor start a line. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}]");

    private TextFile() {}

    static String timeOf(Entry entry) {
        return TIME.format(Instant.EPOCH.plusNanos(entry.time()));
    }

    static String printable(CharSequence text) {
        return UNPRINTABLE.matcher(text).replaceAll("?");
    }

    static void write(Trace trace, Writer out) throws IOException {
        line(
                out,
                "# Weft trace of process " + ProcessHandle.current().pid() + ", "
                        + trace.entries().size() + " events");
        for (Source source : trace.endpoints()) {
            line(out, "# ep" + source.number() + " is " + source.provider() + " at " + source.address());
        }
        for (Entry entry : trace.entries()) {
            StringBuilder text = new StringBuilder(timeOf(entry));
            text.append(entry.source().isEndpoint() ? " ep" + entry.source().number() : " jvm");
            text.append(' ').append(entry.title());
            entry.arguments()
                    .forEach((field, value) ->
                            text.append(' ').append(field.key).append('=').append(value));
            line(out, text);
        }
    }

    private static void line(Writer out, CharSequence text) throws IOException {
        out.append(printable(text)).append('\n');
    }
}
