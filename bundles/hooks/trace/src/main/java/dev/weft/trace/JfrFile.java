package dev.weft.trace;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A JFR file of one chunk. The JDK's recorder cannot write this: it stamps an event with the time of its commit, passes
 * it through a folder that others may read, and copies it into every recording that is running.
 *
 * <pre>
 * header | events | an empty constant pool | metadata: a table of strings, and a tree that describes the types
 * </pre>
 */
@SuppressWarnings("EnumOrdinal") // the file's metadata gives each number its name
final class JfrFile {
    private static final int MAGIC = 'F' << 24 | 'L' << 16 | 'R' << 8;
    private static final int VERSION_2_0 = 2 << 16;
    private static final int HEADER_BYTES = 68;
    private static final int COMPRESSED_INTEGERS = 1;
    private static final long TICKS_A_SECOND = 1_000_000_000;

    private static final long METADATA = 0;
    private static final long CONSTANT_POOL = 1;
    private static final long LONG = 10;
    private static final long STRING = 11;
    private static final long TIMESTAMP = 12;
    private static final long TIMESPAN = 13;
    private static final long LABEL = 14;
    private static final long CATEGORY = 15;
    private static final long FIRST_EVENT_TYPE = 20;

    private static final int NULL_TEXT = 0;
    private static final int UTF_8_TEXT = 3;

    /** A node of the metadata. */
    private record Element(String name, Map<String, ?> attributes, List<Element> children) {
        Element(String name, Map<String, ?> attributes, Element... children) {
            this(name, attributes, List.of(children));
        }
    }

    private JfrFile() {}

    static void write(Trace trace, Path file) throws IOException {
        long origin = trace.start();
        long end = trace.entries().stream().mapToLong(Entry::end).max().orElse(origin);
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE);
                OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel.position(HEADER_BYTES)))) {
            long poolAt = HEADER_BYTES;
            for (Entry entry : trace.entries()) {
                JfrType type = JfrType.of(entry);
                List<@Nullable Object> values = new ArrayList<>(List.of(
                        FIRST_EVENT_TYPE + type.ordinal(), entry.start() - origin, entry.end() - entry.start()));
                values.addAll(type.valuesOf(entry));
                poolAt += writeEvent(values, out);
            }
            // Its time, duration, distance to an earlier pool, kind and number of pools.
            long metadataAt = poolAt + writeEvent(List.of(CONSTANT_POOL, 0, 0, 0, 0, 0), out);
            long size = metadataAt + writeEvent(metadata(), out);
            out.flush();
            ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES).putInt(MAGIC).putInt(VERSION_2_0);
            LongStream.of(size, poolAt, metadataAt, origin, end - origin, 0, TICKS_A_SECOND)
                    .forEach(header::putLong);
            channel.write(header.putInt(COMPRESSED_INTEGERS).flip(), 0);
        }
    }

    private static List<Object> metadata() {
        List<Element> types = new ArrayList<>(List.of(
                new Element("class", Map.of("name", "long", "id", LONG)),
                new Element("class", Map.of("name", "java.lang.String", "id", STRING)),
                annotationType("jdk.jfr.Timestamp", TIMESTAMP, 0),
                annotationType("jdk.jfr.Timespan", TIMESPAN, 0),
                annotationType("jdk.jfr.Label", LABEL, 0),
                annotationType("jdk.jfr.Category", CATEGORY, 1)));
        Stream.of(JfrType.values()).map(JfrFile::eventType).forEach(types::add);
        Element root = new Element(
                "root",
                Map.of(),
                new Element("metadata", Map.of(), types),
                new Element("region", Map.of("locale", "en", "gmtOffset", 0)));
        List<String> strings = new ArrayList<>();
        List<Object> tree = new ArrayList<>();
        flatten(root, strings, tree);
        // Its time, duration and version come first.
        return Stream.of(List.of(METADATA, 0, 0, 1, strings.size()), strings, tree)
                .<Object>flatMap(List::stream)
                .toList();
    }

    private static Element annotationType(String name, long id, int dimension) {
        return new Element(
                "class",
                Map.of("name", name, "id", id, "superType", "java.lang.annotation.Annotation"),
                new Element("field", Map.of("name", "value", "class", STRING, "dimension", dimension)));
    }

    private static Element eventType(JfrType type) {
        List<Element> parts = new ArrayList<>(List.of(
                new Element("annotation", Map.of("class", LABEL, "value", type.label)),
                new Element("annotation", Map.of("class", CATEGORY, "value-0", JfrType.CATEGORY)),
                ticks("startTime", TIMESTAMP),
                ticks("duration", TIMESPAN)));
        for (JfrType.Column column : type.columns()) {
            parts.add(new Element(
                    "field", Map.of("name", column.name(), "class", column.type() == long.class ? LONG : STRING)));
        }
        return new Element(
                "class",
                Map.of(
                        "name",
                        JfrType.PREFIX + type.label,
                        "id",
                        FIRST_EVENT_TYPE + type.ordinal(),
                        "superType",
                        "jdk.jfr.Event"),
                parts);
    }

    private static Element ticks(String name, long meaning) {
        return new Element(
                "field",
                Map.of("name", name, "class", LONG),
                new Element("annotation", Map.of("class", meaning, "value", "TICKS")));
    }

    private static void flatten(Element element, List<String> strings, List<Object> tree) {
        tree.add(indexOf(element.name(), strings));
        tree.add(element.attributes().size());
        element.attributes().forEach((key, value) -> {
            tree.add(indexOf(key, strings));
            tree.add(indexOf(value.toString(), strings));
        });
        tree.add(element.children().size());
        element.children().forEach(child -> flatten(child, strings, tree));
    }

    private static int indexOf(String text, List<String> strings) {
        if (!strings.contains(text)) {
            strings.add(text);
        }
        return strings.indexOf(text);
    }

    /** Returns its size, which also leads it, padded to four bytes since it counts itself. */
    private static int writeEvent(List<? extends @Nullable Object> values, OutputStream out) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (Object value : values) {
            if (value instanceof Number number) {
                writeNumber(number.longValue(), body);
            } else if (value == null) {
                body.write(NULL_TEXT);
            } else {
                byte[] text = value.toString().getBytes(StandardCharsets.UTF_8);
                body.write(UTF_8_TEXT);
                writeNumber(text.length, body);
                body.writeBytes(text);
            }
        }
        int size = Integer.BYTES + body.size();
        out.write(new byte[] {
            (byte) (size | 0x80), (byte) (size >> 7 | 0x80), (byte) (size >> 14 | 0x80), (byte) (size >> 21)
        });
        body.writeTo(out);
        return size;
    }

    /** Seven bits a byte, the lowest first, but eight in the ninth. */
    private static void writeNumber(long number, ByteArrayOutputStream out) {
        long rest = number;
        for (int written = 0; written < Long.BYTES && rest >>> 7 != 0; written++) {
            out.write((int) rest | 0x80);
            rest >>>= 7;
        }
        out.write((int) rest);
    }
}
