package dev.weft.engine.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.weft.spi.ParameterType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the dynamic linker will make of a file. It maps segments without a look at the file's size, so that a truncated
 * library kills the process with SIGBUS.
 *
 * @param needed the names of the libraries that it loads in turn
 * @param rpath folders to search before {@code LD_LIBRARY_PATH}
 * @param runpath folders to search after it
 */
record ElfFile(List<String> needed, List<String> rpath, List<String> runpath) {
    private static final int MAGIC = 0x464c457f;
    private static final int HEADER_BYTES = 64;
    private static final int SEGMENT_BYTES = 56;
    private static final short LITTLE_ENDIAN_64 = 0x0102;
    private static final short SHARED_OBJECT = 3;
    private static final int LOAD = 1;
    private static final int DYNAMIC = 2;
    private static final long NEEDED = 1;
    private static final long STRINGS = 5;
    private static final long RPATH = 15;
    private static final long RUNPATH = 29;
    private static final int LONGEST_TEXT = 4096;
    private static final int LONGEST_TABLE = 1 << 16;
    private static final Map<Integer, String> MACHINES =
            Map.of(3, "x86", 21, "ppc64le", 40, "arm", 62, "amd64", 183, "aarch64", 243, "riscv64");

    /** A library for another processor, which a search passes over. */
    static final class Foreign extends IOException {
        private static final long serialVersionUID = 1;

        Foreign(String reason) {
            super(reason);
        }
    }

    private record Segment(int type, long offset, long address, long length) {}

    /** Reads a file, or throws why it cannot be loaded, as what follows its name in a sentence. */
    static ElfFile read(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new IOException(Files.exists(file) ? "is not a file" : "does not exist");
        } else if (!Files.isReadable(file)) {
            throw new IOException("may not be read");
        }
        try (FileChannel channel = FileChannel.open(file)) {
            return dependencies(
                    channel,
                    segments(channel),
                    file.toAbsolutePath().resolveSibling("").toString());
        }
    }

    private static List<Segment> segments(FileChannel file) throws IOException {
        if (file.size() < Integer.BYTES || bytes(file, 0, Integer.BYTES).getInt() != MAGIC) {
            throw new IOException(file.size() == 0 ? "is empty" : "is not a shared library");
        }
        ByteBuffer header = bytes(file, 0, HEADER_BYTES);
        String machine = MACHINES.getOrDefault((int) header.getShort(18), "another processor");
        String here = System.getProperty("os.arch");
        if (header.getShort(4) != LITTLE_ENDIAN_64 || !machine.equals(here)) {
            throw new Foreign("was built for " + (machine.equals(here) ? "another ABI" : machine) + ", not " + here);
        } else if (header.getShort(16) != SHARED_OBJECT) {
            throw new IOException("is not a shared library");
        }
        requireRange(file, header.getLong(40), (long) header.getChar(58) * header.getChar(60));
        ByteBuffer table = bytes(file, header.getLong(32), (long) SEGMENT_BYTES * header.getChar(56));
        List<Segment> segments = new ArrayList<>();
        for (int at = 0; at < table.limit(); at += SEGMENT_BYTES) {
            var segment = new Segment(
                    table.getInt(at), table.getLong(at + 8), table.getLong(at + 16), table.getLong(at + 32));
            requireRange(file, segment.offset(), segment.length());
            segments.add(segment);
        }
        return segments;
    }

    private static ElfFile dependencies(FileChannel file, List<Segment> segments, String origin) throws IOException {
        Map<Long, List<Long>> entries = new HashMap<>();
        for (Segment segment : segments) {
            if (segment.type() == DYNAMIC) {
                ByteBuffer table = bytes(file, segment.offset(), segment.length());
                for (long tag; table.remaining() >= 2 * Long.BYTES && (tag = table.getLong()) != 0; ) {
                    entries.computeIfAbsent(tag, _ -> new ArrayList<>()).add(table.getLong());
                }
            }
        }
        long strings = offsetOf(entries.getOrDefault(STRINGS, List.of(-1L)).getFirst(), segments);
        return new ElfFile(
                texts(file, strings, entries.get(NEEDED)),
                folders(texts(file, strings, entries.get(RPATH)), origin),
                folders(texts(file, strings, entries.get(RUNPATH)), origin));
    }

    /** A file whose end was never written has its whole size, but zeros for its tables. */
    private static long offsetOf(long address, List<Segment> segments) throws IOException {
        for (Segment segment : segments) {
            if (segment.type() == LOAD
                    && address >= segment.address()
                    && address - segment.address() < segment.length()) {
                return segment.offset() + address - segment.address();
            }
        }
        throw new IOException("is damaged: it has no table of symbols");
    }

    private static List<String> texts(FileChannel file, long strings, @Nullable List<Long> offsets) throws IOException {
        List<String> texts = new ArrayList<>();
        for (long offset : requireNonNullElse(offsets, List.<Long>of())) {
            long at = strings + offset;
            String rest = new String(
                    bytes(file, at, Math.min(LONGEST_TEXT, file.size() - at)).array(), UTF_8);
            texts.add(rest.substring(0, Math.max(0, rest.indexOf(0))));
        }
        return texts;
    }

    private static List<String> folders(List<String> paths, String origin) {
        return ParameterType.split(
                String.join(":", paths).replace("${ORIGIN}", origin).replace("$ORIGIN", origin), ":");
    }

    private static ByteBuffer bytes(FileChannel file, long offset, long length) throws IOException {
        requireRange(file, offset, length);
        if (length > LONGEST_TABLE) {
            throw new IOException("is damaged: it has a table of " + length + " bytes");
        }
        ByteBuffer bytes = ByteBuffer.allocate((int) length).order(ByteOrder.LITTLE_ENDIAN);
        file.read(bytes, offset);
        return bytes.clear();
    }

    private static void requireRange(FileChannel file, long offset, long length) throws IOException {
        if (offset < 0 || length < 0 || length > file.size() - offset) {
            throw new IOException("is truncated: it has " + file.size() + " bytes, and needs at least "
                    + Long.toUnsignedString(offset + length));
        }
    }
}
