package dev.weft.control.socket;

import com.sun.security.auth.module.UnixSystem;
import dev.weft.control.WeftProcess;
import java.io.IOException;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.net.ExtendedSocketOptions;

/**
 * The folder in which a user's processes listen, each at {@code PID.INSTANCE.sock}. A refused connection is the only
 * proof of death, because process ids are used again and mean nothing between containers.
 */
public record SocketFolder(Path path) {
    private static final Pattern ENTRY = Pattern.compile("(\\d{1,18})\\.(\\d{1,9})\\.sock");
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rwx------");
    /** A socket with the permissions 600. It gets them last, and refuses connections for an instant before that. */
    private static final int READY_MODE = 0xC180;

    /** By process id. What dead processes left is removed. */
    public List<WeftProcess> living() throws IOException {
        try {
            check();
        } catch (NoSuchFileException _) {
            return List.of();
        }
        return entries().stream().filter(each -> !removeIfDead(each)).toList();
    }

    /** Makes the folder if need be, and clears it of the dead without troubling the living. */
    void prepare() throws IOException {
        try {
            Files.createDirectory(path, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
        } catch (FileAlreadyExistsException _) {
            // Whose it is, is checked next.
        }
        check();
        for (WeftProcess each : entries()) {
            if (each.pid() == ProcessHandle.current().pid()
                    || ProcessHandle.of(each.pid()).isEmpty()) {
                removeIfDead(each);
            }
        }
    }

    Path socket(int instance) {
        return path.resolve(ProcessHandle.current().pid() + "." + instance + ".sock");
    }

    /** Returns this user, if the folder is theirs alone. */
    UserPrincipal check() throws IOException {
        PosixFileAttributes folder = Files.readAttributes(path, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        long owner = Integer.toUnsignedLong((Integer) Files.getAttribute(path, "unix:uid", LinkOption.NOFOLLOW_LINKS));
        String objection;
        if (!folder.isDirectory()) {
            objection = folder.isSymbolicLink() ? " is a link" : " is no folder";
        } else if (owner != new UnixSystem().getUid()) {
            objection = " belongs to another user, " + folder.owner().getName();
        } else if (!OWNER_ONLY.containsAll(folder.permissions())) {
            objection = " is open to others (" + PosixFilePermissions.toString(folder.permissions()) + ")";
        } else {
            return folder.owner();
        }
        throw new IOException(path + objection + "; " + ControlParameters.DIRECTORY.variable()
                + " can name a folder of your own, with the mode 700");
    }

    /** Asks the kernel, which holds even if the folder was swapped or opened after it was checked. */
    static void checkPeer(SocketChannel channel, UserPrincipal user) throws IOException {
        UserPrincipal peer =
                channel.getOption(ExtendedSocketOptions.SO_PEERCRED).user();
        if (!peer.equals(user)) {
            throw new IOException("it belongs to another user, " + peer.getName());
        }
    }

    /** Does not wait, even for a stopped process whose backlog is full. */
    static SocketChannel connect(Path socket) throws IOException {
        SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
        channel.configureBlocking(false);
        channel.connect(UnixDomainSocketAddress.of(socket)); // completes at once, or closes and throws
        return channel;
    }

    private List<WeftProcess> entries() throws IOException {
        List<WeftProcess> found = new ArrayList<>();
        try (DirectoryStream<Path> listing = Files.newDirectoryStream(path)) {
            for (Path entry : listing) {
                Matcher name = ENTRY.matcher(String.valueOf(entry.getFileName()));
                if (name.matches() && isReady(entry)) {
                    found.add(new WeftProcess(Long.parseLong(name.group(1)), Integer.parseInt(name.group(2)), entry));
                }
            }
        }
        found.sort(Comparator.comparingLong(WeftProcess::pid).thenComparingInt(WeftProcess::instance));
        return found;
    }

    private static boolean isReady(Path entry) throws IOException {
        try {
            return Files.getAttribute(entry, "unix:mode", LinkOption.NOFOLLOW_LINKS)
                    .equals(READY_MODE);
        } catch (NoSuchFileException _) {
            return false;
        }
    }

    private static boolean removeIfDead(WeftProcess process) {
        try (SocketChannel _ = connect(process.socket())) {
            return false;
        } catch (ConnectException _) {
            var _ = process.socket().toFile().delete();
            return true;
        } catch (IOException _) {
            return Files.notExists(process.socket()); // otherwise its backlog is full
        }
    }
}
