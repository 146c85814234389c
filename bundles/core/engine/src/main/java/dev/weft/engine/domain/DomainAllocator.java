package dev.weft.engine.domain;

import dev.weft.api.DomainMemory;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.files.Claim;
import dev.weft.engine.files.MappedFiles;
import dev.weft.engine.files.SharedDirectory;
import dev.weft.spi.Log;
import dev.weft.spi.SharedBlocks;
import java.io.File;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A domain's memory. Where peers are to map it, each block is a file that lasts as long as the block. */
final class DomainAllocator implements SharedBlocks {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.MR);
    private static final int PAGE = 4096;
    private static final int CLOSE_ATTEMPTS = 1000;
    private static final long CLOSE_PAUSE_NANOS = 1_000_000;

    /** Below this a file costs more than its faster copying saves. */
    private static final int LEAST_SHARED_BUFFER = 256 << 10;

    private static final int MOST_SHARED_BUFFERS = 1024;

    /** Buffers leave half of the folder, and at least this, to connections. */
    private static final long LEAST_LEFT = 256 << 20;

    private final Gate gate;
    private final @Nullable Path directory;
    private final RegionTable regions;

    /** Changed under this object's lock, and read inside the gate. */
    private final Map<MemorySegment.Scope, Allocation> allocations = new ConcurrentHashMap<>();

    /** The blocks that the collector frees. Their memory here is only an address, which keeps nothing alive. */
    private final Map<MemorySegment.Scope, Block> buffers = Collections.synchronizedMap(new WeakHashMap<>());

    private @Nullable Claim claim;
    private boolean closed;

    /** @param directory where the files go, or null for private memory */
    DomainAllocator(Gate gate, @Nullable Path directory, RegionTable regions) {
        this.regions = regions;
        this.gate = gate;
        this.directory = directory;
    }

    /** Called outside the gate, since reserving much memory is slow. */
    @SuppressWarnings("MustBeClosedChecker") // the allocation owns its arena
    synchronized DomainMemory allocate(long size) {
        if (size < 0) {
            throw new IllegalArgumentException("the size is negative: " + size);
        }
        if (closed) {
            throw new IllegalStateException("the domain is closed");
        }
        Arena arena = Arena.ofShared();
        try {
            Block block = directory != null ? mapFile(directory, size, arena) : null;
            MemorySegment segment = block != null ? block.memory() : arena.allocate(size, PAGE);
            Allocation allocation = new Allocation(arena, segment, block);
            allocations.put(arena.scope(), allocation);
            return allocation;
        } catch (IOException | OutOfMemoryError e) {
            throw new FabricException(ErrorCode.NO_MEMORY, "cannot allocate " + size + " bytes: " + e.getMessage(), e);
        }
    }

    @SuppressWarnings("restricted")
    synchronized ByteBuffer allocateBuffer(int size) {
        if (!closed && directory != null && size >= LEAST_SHARED_BUFFER && canSpare(directory.toFile(), size)) {
            try {
                Arena arena = Arena.ofAuto();
                Block block = mapFile(directory, size, arena);
                Path file = new SharedDirectory(directory).file(block.owner(), block.serial());
                MemorySegment place = MemorySegment.ofAddress(block.memory().address());
                var _ = place.reinterpret(arena, _ -> SharedDirectory.delete(file));
                buffers.put(arena.scope(), new Block(block.owner(), block.serial(), place.reinterpret(size)));
                return block.memory().asByteBuffer();
            } catch (IOException | FabricException | IllegalCallerException e) {
                LOG.log(Level.DEBUG, "a buffer is not shared: {0}", e.getMessage());
            }
        }
        return ByteBuffer.allocateDirect(size);
    }

    private boolean canSpare(File folder, int size) {
        return buffers.size() < MOST_SHARED_BUFFERS
                && folder.getUsableSpace() - size >= Math.max(LEAST_LEFT, folder.getTotalSpace() / 2);
    }

    @Override
    public @Nullable Block find(MemorySegment segment) {
        Allocation allocation = segment.isMapped() ? allocations.get(segment.scope()) : null;
        return allocation != null ? allocation.block : buffers.get(segment.scope());
    }

    /** Refuses new blocks and removes the files. The blocks stay mapped, since the program may be using them. */
    synchronized void stopSharing() {
        closed = true;
        if (claim != null) {
            claim.close();
            claim = null;
        }
    }

    /** Frees the blocks, after {@link #stopSharing}. */
    synchronized void close() {
        for (Allocation allocation : List.copyOf(allocations.values())) {
            try {
                free(allocation);
            } catch (IllegalStateException e) {
                LOG.log(Level.WARNING, "a block of a closed domain stays allocated: {0}", e.getMessage());
            }
        }
    }

    private Block mapFile(Path directory, long size, Arena arena) throws IOException {
        if (claim == null) {
            claim = new Claim(new SharedDirectory(directory), 1); // nobody is accepted: the socket only shows life
        }
        long serial = Claim.randomNumber();
        Path file = claim.directory().file(claim.owner(), serial);
        return new Block(claim.owner(), serial, MappedFiles.create(file, size, arena));
    }

    private synchronized void free(Allocation allocation) {
        if (!allocations.containsKey(allocation.arena.scope())) {
            return;
        }
        closePatiently(allocation.arena);
        allocations.remove(allocation.arena.scope());
        if (claim != null && allocation.block != null) {
            SharedDirectory.delete(claim.directory().file(claim.owner(), allocation.block.serial()));
        }
    }

    /** An arena cannot close during a system call on it. The gate keeps this domain's out, but not another's. */
    private void closePatiently(Arena arena) {
        for (int attempt = 1; arena.scope().isAlive(); attempt++) {
            try {
                gate.visit(() -> {
                    regions.closeWithin(arena.scope());
                    arena.close();
                });
            } catch (IllegalStateException e) {
                if (attempt == CLOSE_ATTEMPTS) {
                    throw e;
                }
                LockSupport.parkNanos(CLOSE_PAUSE_NANOS);
            }
        }
    }

    private final class Allocation implements DomainMemory {
        final Arena arena;
        final MemorySegment segment;
        final @Nullable Block block;

        Allocation(Arena arena, MemorySegment segment, @Nullable Block block) {
            this.arena = arena;
            this.segment = segment;
            this.block = block;
        }

        @Override
        public MemorySegment segment() {
            return segment;
        }

        @Override
        public void close() {
            free(this);
        }
    }
}
