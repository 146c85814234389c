package dev.weft.shm;

import dev.weft.engine.Outbound;
import dev.weft.engine.Slab;
import dev.weft.spi.Buffers;
import java.lang.foreign.MemorySegment;

/** The sender's part in copying a referenced range: what a {@link CopyShare} asks for. */
final class Pusher implements AutoCloseable {
    private final RemoteBlocks remoteBlocks;
    private final RemoteProcess receiver;
    private final Location target = new Location();

    Pusher(Station station, Slab file) {
        remoteBlocks = new RemoteBlocks(station.directory());
        receiver = new RemoteProcess(file, PairFile.RECEIVER_IDENTITY);
    }

    /** Copies the part that a taken share names, out of the piece at the message's cursor. */
    boolean push(CopyShare share, Outbound message) {
        long from = share.from();
        long length = share.length();
        if (from < 0 || length < 0 || from > message.contiguous() - length) {
            throw Frame.violation("it asks for bytes beyond the message");
        }
        share.readLocation(target);
        MemorySegment buffer = (MemorySegment) message.buffer();
        try {
            if (!target.isBlock()) {
                return receiver.isReachable()
                        && receiver.write(buffer, message.offset() + from, target.offset(), length);
            }
            MemorySegment block = remoteBlocks.map(target, length);
            if (block != null) {
                Buffers.copy(buffer, message.offset() + from, block, target.offset(), length);
            }
            return block != null;
        } catch (IllegalStateException | WrongThreadException | InternalError _) {
            return false; // the end of the message reports a buffer that was closed
        }
    }

    void tick() {
        remoteBlocks.tick();
    }

    @Override
    public void close() {
        remoteBlocks.close();
        receiver.close();
    }
}
