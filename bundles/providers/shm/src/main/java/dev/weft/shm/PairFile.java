package dev.weft.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.engine.Slab;
import dev.weft.engine.files.MappedFiles;
import dev.weft.engine.files.SharedDirectory;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.file.Path;

/**
 * The memory that carries messages from one sender to one receiver. It loses its name once both have mapped it.
 *
 * <pre>
 *    0  magic and version
 *    8  the sender's identity       32  the receiver's identity     (see Identity)
 *  128  receiver is asleep         256  sender is asleep            (see Doorbell)
 *  384  messages consumed          512  bulk consumed               640  replies consumed
 *  768  the copy share                                              (see CopyShare)
 * 1024  answers consumed          1152  sender is in a region      1280  epoch of the leases (see Lender)
 * 4096  ring of replies, to the sender: the steps of large messages
 *       ring of messages: small ones whole, large ones announced, and requests for the receiver's regions
 *       ring of bulk: the bytes of large messages, or references to them
 *       ring of answers, to the sender: the outcomes of requests
 * </pre>
 *
 * Words that different sides write are 128 bytes apart, since a core fetches cache lines in pairs. Bulk has a ring of
 * its own so that a matched message never waits behind one that was refused.
 */
@SuppressWarnings("MustBeClosedChecker") // it owns its arena
final class PairFile implements AutoCloseable {
    static final int SENDER_IDENTITY = 8;
    static final int RECEIVER_IDENTITY = 32;
    static final int RECEIVER_ASLEEP = 128;
    static final int SENDER_ASLEEP = 256;
    static final int SHARE = 768;
    static final int ENTERED = 1152;
    static final int EPOCH = 1280;

    static final Ring REPLIES = new Ring(4096, 16 << 10, 640);
    static final Ring MESSAGES = new Ring(REPLIES.end(), 512 << 10, 384);
    static final Ring BULK = new Ring(MESSAGES.end(), 256 << 10, 512);
    static final Ring ANSWERS = new Ring(BULK.end(), 64 << 10, 1024);
    static final int SIZE = ANSWERS.end();

    private static final long MAGIC = 0x5745_4654_5348_4D00L; // "WEFTSHM", and a byte for the version

    private final Arena arena;
    private final Slab memory;

    private PairFile(Arena arena, MemorySegment memory) {
        this.arena = arena;
        this.memory = Slab.ofMapped(memory, arena);
    }

    static PairFile create(Path path, int version) {
        Arena arena = Arena.ofShared();
        PairFile file = new PairFile(arena, MappedFiles.create(path, SIZE, arena));
        file.memory.set(0, MAGIC + version);
        Identity.write(file.memory, SENDER_IDENTITY);
        return file;
    }

    /** Throws {@link ProtocolException} for a file that will never do. After any other failure it is still there. */
    static PairFile adopt(Path path) throws IOException {
        Arena arena = Arena.ofShared();
        MemorySegment memory = MappedFiles.open(path, arena);
        SharedDirectory.delete(path);
        if (memory.byteSize() != SIZE || !Versions.OWN.has(memory.get(JAVA_LONG, 0) - MAGIC)) {
            arena.close();
            throw new ProtocolException(path + " is not of this version of the shm protocol");
        }
        PairFile file = new PairFile(arena, memory);
        Identity.write(file.memory, RECEIVER_IDENTITY);
        return file;
    }

    Slab memory() {
        return memory;
    }

    @Override
    public void close() {
        arena.close();
    }
}
