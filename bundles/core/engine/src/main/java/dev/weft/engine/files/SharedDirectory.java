package dev.weft.engine.files;

import dev.weft.spi.Log;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The folder, normally a tmpfs, in which processes meet. It holds two kinds of entry, both private to their user:
 *
 * <pre>
 * weft-OWNER          a Unix socket on which the owner listens for as long as it lives
 * weft-OWNER.SERIAL   a file to map, or a link, which goes when its owner does
 * </pre>
 *
 * Both numbers are random. A refused connection is the only proof of death, because process ids mean nothing between
 * containers, and a file lock is dropped when any part of its JVM closes the file.
 */
public record SharedDirectory(Path path) {

    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.DOMAIN);
    private static final Pattern ENTRY = Pattern.compile("weft-(\\p{XDigit}{16})(\\.\\p{XDigit}{16})?");
    private static final HexFormat HEX = HexFormat.of();

    /** An owner's first entry is made an instant before its socket appears. */
    private static final Duration ORPHAN_AGE = Duration.ofMinutes(1);

    public Path socket(long owner) {
        return path.resolve("weft-" + HEX.toHexDigits(owner));
    }

    public Path file(long owner, long serial) {
        return path.resolve("weft-" + HEX.toHexDigits(owner) + "." + HEX.toHexDigits(serial));
    }

    /** A non-blocking connection to an owner. */
    public SocketChannel connect(long owner) throws IOException {
        SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
        channel.configureBlocking(false);
        channel.connect(UnixDomainSocketAddress.of(socket(owner))); // completes at once, or closes and throws
        return channel;
    }

    /** Removes what dead owners left. */
    void sweep() {
        Map<Long, List<Path>> entries = entries("weft-*");
        entries.forEach((owner, paths) -> {
            if (paths.contains(socket(owner)) ? refuses(owner) : paths.stream().allMatch(SharedDirectory::isOld)) {
                remove(owner);
            }
        });
    }

    /** Removes what this owner left if it is dead, and returns whether it has died or closed. */
    public boolean sweep(long owner) {
        if (refuses(owner)) {
            remove(owner);
        }
        return !Files.exists(socket(owner));
    }

    /** Removes an owner's entries, the socket last so that an interrupted removal is finished by a sweep. */
    void remove(long owner) {
        entries(socket(owner).getFileName() + ".*")
                .getOrDefault(owner, List.of())
                .forEach(SharedDirectory::delete);
        delete(socket(owner));
    }

    /** Deletes an entry if it is there and ours to delete. */
    public static void delete(Path entry) {
        try {
            Files.deleteIfExists(entry);
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "cannot delete {0}: {1}", entry, e);
        }
    }

    private Map<Long, List<Path>> entries(String glob) {
        Map<Long, List<Path>> byOwner = new HashMap<>();
        try (DirectoryStream<Path> listing = Files.newDirectoryStream(path, glob)) {
            for (Path entry : listing) {
                Matcher name = ENTRY.matcher(String.valueOf(entry.getFileName()));
                if (name.matches()) {
                    long owner = HexFormat.fromHexDigitsToLong(name.group(1));
                    byOwner.computeIfAbsent(owner, _ -> new ArrayList<>()).add(entry);
                }
            }
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "cannot list {0}: {1}", path, e);
        }
        return byOwner;
    }

    private boolean refuses(long owner) {
        try (SocketChannel _ = connect(owner)) {
            return false;
        } catch (IOException e) {
            return e instanceof ConnectException; // not so for a full backlog, or for another user's socket
        }
    }

    private static boolean isOld(Path entry) {
        long modified = entry.toFile().lastModified();
        return modified > 0 && System.currentTimeMillis() - modified > ORPHAN_AGE.toMillis();
    }
}
