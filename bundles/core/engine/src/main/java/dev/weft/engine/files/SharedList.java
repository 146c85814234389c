package dev.weft.engine.files;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.spi.Closing;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lines of text that one process appends to, and that its user's other processes read by a name. The file belongs to a
 * {@link Claim}, so it is swept away if its maker dies; the name is a link to it.
 */
public final class SharedList implements AutoCloseable {
    private static final Pattern NAME = Pattern.compile("[\\w.-]{1,64}");

    /** No channel, which an interrupt of any thread that uses it would close. */
    private final RandomAccessFile file;

    private final @Nullable Claim claim;
    private final Path link;
    private long consumed;
    private boolean closed;

    private SharedList(RandomAccessFile file, @Nullable Claim claim, Path link) {
        this.file = file;
        this.claim = claim;
        this.link = link;
    }

    public static SharedList create(SharedDirectory directory, String name) {
        Path link = linkFor(directory, name);
        Claim claim = null;
        RandomAccessFile file = null;
        try {
            claim = new Claim(directory, 1);
            Path path = directory.file(claim.owner(), Claim.randomNumber());
            file = new RandomAccessFile(
                    Files.createFile(path, PosixFilePermissions.asFileAttribute(MappedFiles.OWNER_ONLY))
                            .toFile(),
                    "rw");
            if (Files.notExists(link)) {
                Files.deleteIfExists(link); // what it led to went with its dead maker
            }
            Files.createSymbolicLink(link, path.getFileName());
            return new SharedList(file, claim, link);
        } catch (IOException e) {
            Closing.quietly(file);
            if (claim != null) {
                claim.close();
            }
            ErrorCode code = e instanceof FileAlreadyExistsException ? ErrorCode.ADDRESS_IN_USE : ErrorCode.IO;
            throw new FabricException(
                    code,
                    "cannot make the shared address vector " + name + ": "
                            + (code == ErrorCode.IO ? e : "the name is taken"),
                    e);
        }
    }

    public static SharedList open(SharedDirectory directory, String name) {
        Path link = linkFor(directory, name);
        try (Claim own = new Claim(directory, 1)) { // it sweeps away a dead maker's file, and shows who this user is
            UserPrincipal user = Files.getOwner(directory.socket(own.owner()));
            if (!Files.getOwner(link, LinkOption.NOFOLLOW_LINKS).equals(user)
                    || !Files.getOwner(link).equals(user)) {
                throw new FabricException(
                        ErrorCode.ACCESS, "the shared address vector " + name + " belongs to another user");
            }
            return new SharedList(new RandomAccessFile(link.toFile(), "r"), null, link);
        } catch (NoSuchFileException _) {
            throw new FabricException(ErrorCode.NO_MATCH, "no shared address vector is named " + name);
        } catch (IOException e) {
            throw new FabricException(ErrorCode.IO, "cannot open the shared address vector " + name + ": " + e, e);
        }
    }

    public boolean isWritable() {
        return claim != null;
    }

    public void append(String line) {
        try {
            file.write((line + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new FabricException(ErrorCode.IO, "cannot write " + link + ": " + e, e);
        }
    }

    /** The whole lines that have come since the last call. */
    public List<String> readMore() {
        try {
            byte[] bytes = new byte[Math.toIntExact(file.length() - consumed)];
            file.seek(consumed);
            file.readFully(bytes);
            int end = bytes.length;
            while (end > 0 && bytes[end - 1] != '\n') {
                end--;
            }
            consumed += end;
            return new String(bytes, 0, end, StandardCharsets.UTF_8).lines().toList();
        } catch (IOException e) {
            throw new FabricException(ErrorCode.IO, "cannot read " + link + ": " + e, e);
        }
    }

    @Override
    public void close() {
        if (claim != null && !closed) {
            closed = true;
            SharedDirectory.delete(link);
            claim.close();
        }
        Closing.quietly(file);
    }

    private static Path linkFor(SharedDirectory directory, String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("the name '" + name + "' is not 1 to 64 letters, digits and _.-");
        }
        return directory
                .path()
                .resolve("weft-peers-" + System.getProperty("user.name").replaceAll("\\W", "_") + "-" + name);
    }
}
