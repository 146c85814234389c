package dev.weft.registry.deploy;

import com.sun.security.auth.module.UnixSystem;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import org.jspecify.annotations.Nullable;

/** Whether only this user, or root, can change what a path holds. Whoever else can, can run code in this process. */
final class Trust {
    private static final int STICKY = 0x200;
    private static final int MOST_LINKS = 40;

    private Trust() {}

    /** Where others can write, or why that cannot be told; null if the path can be trusted. */
    static @Nullable String objectionTo(Path path) {
        try {
            check(path, true, MOST_LINKS);
            return null;
        } catch (FabricException e) {
            return e.getMessage();
        } catch (NoSuchFileException e) {
            return e.getFile() + " does not exist";
        } catch (IOException | UnsupportedOperationException e) {
            return "cannot tell who can write to " + path + ": " + e;
        }
    }

    /** @param last whether the path itself is to be read, and is not only on the way */
    private static void check(Path path, boolean last, int links) throws IOException {
        Path parent = path.getParent();
        if (parent != null) {
            check(parent, false, links);
        }
        PosixFileAttributes entry = Files.readAttributes(path, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        long owner = Integer.toUnsignedLong((Integer) Files.getAttribute(path, "unix:uid", LinkOption.NOFOLLOW_LINKS));
        if (owner != 0 && owner != new UnixSystem().getUid()) {
            throw new FabricException(
                    ErrorCode.ACCESS,
                    path + " belongs to another user, " + entry.owner().getName());
        }
        if (entry.isSymbolicLink()) {
            if (links == 0) {
                throw new FileSystemLoopException(path.toString());
            }
            check(path.resolveSibling(Files.readSymbolicLink(path)), last, links - 1);
        } else if (isOpen(entry)) {
            boolean sticky = ((Integer) Files.getAttribute(path, "unix:mode") & STICKY) != 0;
            if (last || !sticky) {
                throw new FabricException(
                        ErrorCode.ACCESS,
                        "others can write to " + path
                                + (sticky ? "; use a folder of your own" : "; chmod go-w ends that"));
            }
        }
    }

    /** Many systems give each user a group of the same name, and let that group write. */
    private static boolean isOpen(PosixFileAttributes entry) {
        return entry.permissions().contains(PosixFilePermission.OTHERS_WRITE)
                || (entry.permissions().contains(PosixFilePermission.GROUP_WRITE)
                        && !entry.group().getName().equals(entry.owner().getName()));
    }
}
