package dev.weft.engine.files;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Maps the files of a {@link SharedDirectory}, on whichever thread makes progress and even if that is interrupted. */
public final class MappedFiles {
    static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rw-------");

    private static final ByteBuffer ZEROS = ByteBuffer.allocateDirect(64 << 10).asReadOnlyBuffer();

    private MappedFiles() {}

    /**
     * Makes a file and maps it. Every page is reserved first, because a full tmpfs otherwise faults on access.
     *
     * @throws FabricException if it cannot, with the size that was needed
     */
    public static MemorySegment create(Path file, long size, Arena arena) {
        try {
            Files.createFile(file, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
            long free = file.toFile().getUsableSpace();
            if (size > free) {
                throw new IOException("only " + free + " are free");
            }
            return map(file, size, arena);
        } catch (IOException e) {
            SharedDirectory.delete(file);
            String reason = "cannot reserve " + size + " bytes in " + file.getParent() + ": " + e.getMessage();
            throw new FabricException(ErrorCode.NO_MEMORY, reason, e);
        }
    }

    /** Maps the whole of a file that a peer made. */
    public static MemorySegment open(Path file, Arena arena) throws IOException {
        return map(file, 0, arena);
    }

    private static MemorySegment map(Path file, long leastSize, Arena arena) throws IOException {
        boolean interrupted = false;
        try {
            while (true) {
                interrupted |= Thread.interrupted();
                try (FileChannel channel = FileChannel.open(
                        file, StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
                    for (long size = channel.size(); size < leastSize; ) {
                        size += channel.write(ZEROS.slice(0, (int) Math.min(ZEROS.capacity(), leastSize - size)), size);
                    }
                    return channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size(), arena);
                } catch (ClosedByInterruptException _) {
                    // The interrupt was meant for the program, and must not cost it a connection.
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
