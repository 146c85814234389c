package dev.weft.control.socket;

import dev.weft.spi.Closing;
import java.io.IOException;
import java.net.BindException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;

/** A socket that listens under the first name that its process has free. */
record Listening(ServerSocketChannel channel, Path file, Object identity) implements AutoCloseable {
    private static final int BACKLOG = 128;

    static Listening open(SocketFolder folder) throws IOException {
        ServerSocketChannel channel = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            channel.configureBlocking(false);
            Path file = bind(channel, folder);
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
            return new Listening(channel, file, identityOf(file));
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    /** Cleaners of temporary folders remove old files, whether they are in use or not. */
    boolean isReachable() {
        try {
            return identity.equals(identityOf(file));
        } catch (IOException _) {
            return false;
        }
    }

    @Override
    public void close() {
        if (isReachable()) {
            var _ = file.toFile().delete();
        }
        Closing.quietly(channel);
    }

    private static Path bind(ServerSocketChannel channel, SocketFolder folder) throws IOException {
        for (int instance = 1; ; instance++) {
            Path file = folder.socket(instance);
            try {
                channel.bind(UnixDomainSocketAddress.of(file), BACKLOG);
                return file;
            } catch (BindException e) {
                if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
                    throw e;
                }
            }
        }
    }

    private static Object identityOf(Path file) throws IOException {
        return Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                .fileKey();
    }
}
