package dev.weft.shm;

import dev.weft.engine.Slab;
import dev.weft.engine.files.MappedFiles;
import dev.weft.engine.files.SharedDirectory;
import dev.weft.spi.Log;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The blocks of the other side's domain memory that this side has mapped. */
final class RemoteBlocks implements AutoCloseable {
    private static final Logger LOG = Log.of(ShmProvider.NAME, Log.Subsystem.EP_DATA);
    private static final int TICKS_PER_CHECK = 10;
    private static final int MOST_MAPPED = 256;

    private record Mapping(long owner, long serial, Arena arena, MemorySegment memory) {}

    private final SharedDirectory directory;
    private final List<Mapping> mappings = new ArrayList<>();
    private int ticks;

    RemoteBlocks(SharedDirectory directory) {
        this.directory = directory;
    }

    /** The block at a location, or null unless it can be mapped and holds {@code length} bytes there. */
    @Nullable
    MemorySegment map(Location at, long length) {
        Mapping mapping = holding(at, length);
        return mapping == null ? null : mapping.memory();
    }

    /** The same, cut to those bytes. */
    @Nullable
    Slab slab(Location at, long length) {
        Mapping mapping = holding(at, length);
        return mapping == null ? null : Slab.ofMapped(mapping.memory().asSlice(at.offset(), length), mapping.arena());
    }

    /** Lets go of blocks that their owner has freed, whose pages would otherwise stay. Returns whether there were any. */
    boolean tick() {
        int before = mappings.size();
        if (++ticks % TICKS_PER_CHECK == 0) {
            unmap(this::isFreed);
        }
        return mappings.size() < before;
    }

    @Override
    public void close() {
        unmap(_ -> true);
    }

    private @Nullable Mapping holding(Location at, long length) {
        Mapping mapping = find(at.owner(), at.serial());
        return mapping != null
                        && length >= 0
                        && at.offset() >= 0
                        && at.offset() <= mapping.memory().byteSize() - length
                ? mapping
                : null;
    }

    private boolean isFreed(Mapping mapping) {
        return Files.notExists(directory.file(mapping.owner(), mapping.serial()));
    }

    private void unmap(Predicate<Mapping> test) {
        for (int i = mappings.size() - 1; i >= 0; i--) {
            if (test.test(mappings.get(i))) {
                mappings.remove(i).arena().close();
            }
        }
    }

    @SuppressWarnings("MustBeClosedChecker") // the mapping owns its arena
    private @Nullable Mapping find(long owner, long serial) {
        for (int i = 0; i < mappings.size(); i++) {
            Mapping mapping = mappings.get(i);
            if (mapping.serial() == serial && mapping.owner() == owner) {
                return mapping;
            }
        }
        unmap(this::isFreed); // a side that allocates is often one that frees
        if (mappings.size() == MOST_MAPPED) {
            mappings.removeFirst().arena().close();
        }
        try {
            Arena arena = Arena.ofShared();
            MemorySegment memory = MappedFiles.open(directory.file(owner, serial), arena);
            mappings.add(new Mapping(owner, serial, arena, memory));
            return mappings.getLast();
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "cannot map a peer's memory: {0}", e.toString());
            return null;
        }
    }
}
