package dev.weft.embed;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The temporary folder that Felix needs. Those that killed processes left are removed when the next one is made. */
final class Storage implements AutoCloseable {
    private static final Logger LOG = System.getLogger(Storage.class.getName());
    private static final Pattern NAME = Pattern.compile("weft-felix-(\\d{1,18})-\\d+");

    private final Path path;

    Storage() {
        try {
            path = Files.createTempDirectory(
                    "weft-felix-" + ProcessHandle.current().pid() + "-");
        } catch (IOException e) {
            throw new FabricException(ErrorCode.IO, "cannot make a temporary folder: " + e, e);
        }
        try (Stream<Path> siblings = Files.list(path.resolve("..").normalize())) {
            siblings.filter(this::isAbandoned).forEach(Storage::delete);
        } catch (IOException | UncheckedIOException e) {
            LOG.log(Level.DEBUG, "cannot look for abandoned folders", e);
        }
    }

    Path path() {
        return path;
    }

    /** The jars as files. Those that are packed in another jar are unpacked here, once. */
    synchronized List<Path> onDisk(List<Path> jars) {
        return jars.stream()
                .map(jar -> jar.getFileSystem().equals(FileSystems.getDefault()) ? jar : unpack(jar))
                .toList();
    }

    private Path unpack(Path jar) {
        try {
            Path file = Files.createDirectories(path.resolve("unpacked")).resolve(String.valueOf(jar.getFileName()));
            if (!Files.exists(file)) {
                // An interrupt would close the shared file system of the outer jar for good, but does not touch a URL.
                try (InputStream content = jar.toUri().toURL().openStream()) {
                    Files.copy(content, file);
                }
            }
            return file;
        } catch (IOException e) {
            throw new FabricException(ErrorCode.IO, "cannot unpack " + jar + " into " + path + ": " + e, e);
        }
    }

    @Override
    public void close() {
        delete(path);
    }

    private boolean isAbandoned(Path folder) {
        Matcher name = NAME.matcher(String.valueOf(folder.getFileName()));
        if (!name.matches() || ProcessHandle.of(Long.parseLong(name.group(1))).isPresent()) {
            return false;
        }
        // The process may live in another container; Felix then still holds its lock.
        try (FileChannel lock = FileChannel.open(folder.resolve("cache.lock"), StandardOpenOption.WRITE)) {
            return Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(path))
                    && lock.tryLock() != null;
        } catch (IOException | OverlappingFileLockException _) {
            return false;
        }
    }

    private static void delete(Path folder) {
        try (Stream<Path> tree = Files.walk(folder)) {
            tree.sorted(Comparator.reverseOrder())
                    .forEach(entry -> entry.toFile().delete());
        } catch (IOException | UncheckedIOException e) {
            LOG.log(Level.DEBUG, "cannot delete " + folder, e);
        }
    }
}
