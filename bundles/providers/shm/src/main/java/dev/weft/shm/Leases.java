package dev.weft.shm;

import dev.weft.engine.Slab;
import dev.weft.engine.Window;
import dev.weft.engine.files.SharedDirectory;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The receiver's regions that the sender has mapped. {@link Lender} tells how they are taken back. */
final class Leases {
    private final Slab file;
    private final RemoteBlocks blocks;
    private final Location location = new Location();
    private Lease[] held = {};
    private long epoch;

    /** Counts the entries and exits, so it is odd while inside. */
    private long visit;

    Leases(SharedDirectory directory, Slab file) {
        this.file = file;
        blocks = new RemoteBlocks(directory);
    }

    static boolean isInside(long visit) {
        return (visit & 1) != 0;
    }

    @Nullable
    Window enter(long key) {
        Lease lease = held.length > 0 && held[0].key == key ? held[0] : find(key);
        if (lease == null) {
            return null;
        }
        Slab memory = file;
        memory.set(PairFile.ENTERED, ++visit);
        VarHandle.fullFence();
        if (memory.getAcquire(PairFile.EPOCH) == epoch) {
            return lease;
        }
        lease.exit();
        held = new Lease[0];
        return null;
    }

    /** Takes the lease in a frame, unless its memory cannot be mapped. */
    void add(long key, long ofEpoch, int payload) {
        if (ofEpoch != epoch || held.length == Lender.MOST_LENT) {
            epoch = ofEpoch;
            held = new Lease[0];
        }
        location.read(file, payload);
        Slab memory = blocks.slab(location, file.get(payload + Location.LENGTH));
        dropUnmapped();
        if (memory != null) {
            held = Arrays.copyOf(held, held.length + 1);
            held[held.length - 1] = new Lease(key, memory, file.get(payload + Location.LENGTH + 8), (int)
                    file.get(payload + Location.LENGTH + 16));
        }
    }

    void tick() {
        if (blocks.tick()) {
            dropUnmapped();
        }
    }

    void close() {
        held = new Lease[0];
        blocks.close();
    }

    private @Nullable Lease find(long key) {
        for (Lease lease : held) {
            if (lease.key == key) {
                return lease;
            }
        }
        return null;
    }

    private void dropUnmapped() {
        held = Stream.of(held)
                .filter(lease -> lease.memory.segment().scope().isAlive())
                .toArray(Lease[]::new);
    }

    private final class Lease extends Window {
        final long key;
        final Slab memory;

        Lease(long key, Slab memory, long address, int rights) {
            super(memory, address, rights);
            this.key = key;
            this.memory = memory;
        }

        @Override
        protected void exit() {
            file.setRelease(PairFile.ENTERED, ++visit);
        }
    }
}
