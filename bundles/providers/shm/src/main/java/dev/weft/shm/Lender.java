package dev.weft.shm;

import dev.weft.engine.Peer;
import dev.weft.engine.Slab;
import dev.weft.spi.Buffers;
import dev.weft.spi.Log;
import dev.weft.spi.Region;
import dev.weft.spi.SharedBlocks;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lets the sender reach regions of domain memory by itself, for as long as the epoch of their leases stands.
 *
 * <p>The sender sets {@link PairFile#ENTERED} and then reads the epoch; to revoke, this side raises the epoch and then
 * reads that word. A full fence on each side makes one of them see the other.
 */
final class Lender {
    static final int MOST_LENT = 64;

    private static final Logger LOG = Log.of(ShmProvider.NAME, Log.Subsystem.MR);

    /** One copy is all that is waited for, unless the sender has been stopped. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final long NAP_NANOS = 20_000;

    private final SharedBlocks blocks;
    private final Peer peer;
    private final Slab file;
    private final RingWriter answers;
    private final Doorbell doorbell;
    private final Set<Region> lent = new HashSet<>();
    private final Runnable revoke = this::revoke;
    private long epoch;

    Lender(SharedBlocks blocks, Peer peer, Slab file, RingWriter answers, Doorbell doorbell) {
        this.blocks = blocks;
        this.peer = peer;
        this.file = file;
        this.answers = answers;
        this.doorbell = doorbell;
    }

    /** Does nothing for other memory, if the most are lent, or if there is no room to say so now. */
    void lend(@Nullable Region region) {
        MemorySegment memory = region == null || lent.size() == MOST_LENT ? null : Buffers.asNative(region.buffer());
        SharedBlocks.Block block = memory == null ? null : blocks.find(memory);
        if (region == null || memory == null || block == null || lent.contains(region)) {
            return;
        }

        int payload = answers.claim(Frame.LEASE_LENGTH);
        if (payload != RingWriter.FULL) {
            Location.write(file, payload, memory, region.offset(), block);
            file.set(payload + Location.LENGTH, region.length());
            file.set(payload + Location.LENGTH + 8, region.address());
            file.set(payload + Location.LENGTH + 16, region.rights());
            answers.publish(Frame.LEASE, 0, region.key(), epoch, Frame.LEASE_LENGTH);
            lent.add(region);
            region.onClose(revoke);
        }
    }

    /** Ends every lease, and waits until the sender is out of the memory. It asks again for those that it still needs. */
    void revoke() {
        if (lent.isEmpty()) {
            return;
        }
        lent.forEach(region -> region.takeBack(revoke));
        lent.clear();
        file.set(PairFile.EPOCH, ++epoch);
        VarHandle.fullFence();
        long start = System.nanoTime();
        long visit = file.getAcquire(PairFile.ENTERED);
        while (Leases.isInside(visit) && file.getAcquire(PairFile.ENTERED) == visit && doorbell.isHeard()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                LOG.log(
                        Level.WARNING,
                        "{0} has been stopped inside a region, and may finish that one access later",
                        peer);
                return;
            }
            LockSupport.parkNanos(NAP_NANOS);
        }
    }
}
