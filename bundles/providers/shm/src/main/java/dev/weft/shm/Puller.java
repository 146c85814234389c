package dev.weft.shm;

import dev.weft.engine.Inbound;
import dev.weft.engine.Slab;
import dev.weft.engine.Transfer;
import dev.weft.spi.Buffers;
import dev.weft.spi.SharedBlocks;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** The receiver's copying of one referenced range at a time, straight from the sender's buffer into the receive's. */
final class Puller implements AutoCloseable {
    /** The sender is still copying its part, or this side has more steps to take: call {@link #resume} again later. */
    static final long WAITING = -1;

    /** The most to copy in one call, so that a huge message does not hold the domain. */
    private static final long ROUND = 4 << 20;

    /**
     * While this side has long messages to send too, it copies in steps, and polls between them. Otherwise the peer would
     * wait for an answer all through this copy, instead of making its own.
     */
    private static final long STEP = 16 << 10;

    private static final long LEAST_SHARED = 32 << 10;
    private static final long PAGE = 4096;
    private static final long CLOSING_NANOS = 100_000_000;

    private final SharedBlocks ownBlocks;
    private final RemoteBlocks remoteBlocks;
    private final RemoteProcess sender;
    private final CopyShare share;
    private final Location source = new Location();

    private final AtomicInteger bulkSends;
    private boolean stepping;
    private boolean sharing;
    private boolean failed;
    private long total;
    private long ownPart;

    Puller(Station station, Slab file) {
        bulkSends = station.bulkSends();
        ownBlocks = station.blocks();
        remoteBlocks = new RemoteBlocks(station.directory());
        sender = new RemoteProcess(file, PairFile.SENDER_IDENTITY);
        share = new CopyShare(file);
    }

    /** Where the next range is to be read from. */
    Location source() {
        return source;
    }

    boolean isUnderWay() {
        return sharing || stepping;
    }

    boolean isStepping() {
        return stepping;
    }

    /** Copies from the start of a range without moving the target's cursor, and returns how much; 0 if it cannot. */
    long pull(long senderId, long length, Inbound target) {
        Object to = target.buffer();
        total = Math.min(length, target.contiguous());
        if (to == null) {
            return total;
        }
        total = Math.min(total, ROUND);
        MemorySegment nativeTarget = Buffers.asNative(to);
        if (!source.isBlock() && (nativeTarget == null || !sender.isReachable())) {
            return 0;
        }
        ownPart = 0;
        failed = false;
        stepping = bulkSends.getPlain() > 0;
        if (!stepping && nativeTarget != null && total >= LEAST_SHARED && !target.isRevocable()) {
            share(senderId, nativeTarget, target);
        }
        return resume(target);
    }

    /** Copies what nobody has copied yet. */
    long resume(Inbound target) {
        if (stepping) {
            return step(target);
        } else if (sharing && share.isTaken()) {
            return WAITING;
        }
        boolean helped = sharing && share.isDone();
        sharing = false;
        return !failed && (helped || copy(target, ownPart, total - ownPart)) ? total : 0;
    }

    void tick() {
        remoteBlocks.tick();
    }

    @Override
    public void close() {
        // The program is about to get its buffer back, so let a live sender finish writing to it.
        for (long start = System.nanoTime();
                sharing && share.isTaken() && System.nanoTime() - start < CLOSING_NANOS; ) {
            LockSupport.parkNanos(CLOSING_NANOS / 1000);
        }
        sharing = false;
        remoteBlocks.close();
        sender.close();
    }

    private long step(Inbound target) {
        // Only the start needs short steps, and each costs a system call.
        long length = Math.min(Math.max(STEP, ownPart), total - ownPart);
        boolean copied = copy(target, ownPart, length);
        ownPart += length;
        stepping = copied && ownPart < total;
        return stepping ? WAITING : copied ? total : 0;
    }

    /** Copies the first half while the sender may copy the second, if the two kinds of memory allow that. */
    private void share(long senderId, MemorySegment to, Inbound target) {
        SharedBlocks.Block block = source.isBlock() ? ownBlocks.find(to) : null;
        if (source.isBlock() ? block == null : !sender.canShare()) {
            return;
        }
        sharing = true;
        ownPart = total / 2 & -PAGE;
        share.describe(senderId, ownPart, total - ownPart, to, target.offset() + ownPart, block);
        if (block != null) {
            share.open();
            failed = !copy(target, 0, ownPart);
            share.closeUnlessTaken();
            return;
        }
        try {
            failed = !sender.readSharing(source.offset(), to, target.offset(), ownPart, share.state());
        } catch (IllegalStateException | WrongThreadException | InternalError e) {
            target.spoil(Transfer.badBuffer(e));
        }
    }

    private boolean copy(Inbound target, long from, long length) {
        Object to = target.buffer();
        if (to == null) {
            return true;
        }
        try {
            if (!source.isBlock()) {
                return sender.read(source.offset() + from, (MemorySegment) to, target.offset() + from, length);
            }
            MemorySegment block = remoteBlocks.map(source, total);
            if (block != null) {
                Buffers.copy(block, source.offset() + from, to, target.offset() + from, length);
            }
            return block != null;
        } catch (IllegalStateException | WrongThreadException | InternalError e) {
            target.spoil(Transfer.badBuffer(e));
            return true;
        }
    }
}
