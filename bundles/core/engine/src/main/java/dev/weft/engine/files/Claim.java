package dev.weft.engine.files;

import dev.weft.spi.Closing;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;

/** Being an owner in a {@link SharedDirectory}. Closing removes the owner's socket and files. */
public final class Claim implements AutoCloseable {
    private static final SecureRandom RANDOM = new SecureRandom();

    private final SharedDirectory directory;
    private final long owner;
    private final ServerSocketChannel socket;

    /** Becomes a new owner, after sweeping away the dead ones. */
    public Claim(SharedDirectory directory, int backlog) throws IOException {
        this(directory, randomNumber(), backlog);
    }

    /** The same with a number that is as hard to guess as a random one. */
    public Claim(SharedDirectory directory, long owner, int backlog) throws IOException {
        this.owner = owner;
        this.directory = directory;
        directory.sweep();
        socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            // Between bind and listen a socket refuses, and would look dead under its real name.
            Path unborn = directory.file(owner, 0);
            socket.bind(UnixDomainSocketAddress.of(unborn), backlog);
            Files.setPosixFilePermissions(unborn, MappedFiles.OWNER_ONLY);
            Files.move(unborn, directory.socket(owner));
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    /** A number that no other process can guess or will pick. */
    public static long randomNumber() {
        return RANDOM.nextLong();
    }

    public SharedDirectory directory() {
        return directory;
    }

    public long owner() {
        return owner;
    }

    public ServerSocketChannel socket() {
        return socket;
    }

    @Override
    public void close() {
        directory.remove(owner);
        Closing.quietly(socket);
    }
}
