package dev.weft.libfabric;

import dev.weft.api.FabricException;
import dev.weft.engine.Slab;
import dev.weft.libfabric.Abi.FidMr;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The memory that one endpoint gives the library in place of a program's buffers. Since it is Weft's own, a registration
 * of it stays true for as long as it is kept.
 */
final class Staging {
    /** Smaller blocks are cut from one mapping of this size, and kept until the end. */
    private static final int CHUNK = 64 << 10;

    private static final int SMALLEST_SHIFT = 6;
    private static final long MOST_KEPT = 64 << 20;

    /** A mapping, with its {@code fid_mr} if the provider wants one. */
    record Chunk(long address, long size, long registration) {}

    /** @param descriptor what the library wants beside the address */
    record Block(Chunk chunk, long address, long size, long descriptor, Slab slab) {}

    private final NativeDomain domain;
    private final long endpoint;
    private final Set<Chunk> chunks = new HashSet<>();
    private final List<ArrayDeque<Block>> idle =
            Stream.generate(() -> new ArrayDeque<Block>(0)).limit(Long.SIZE).toList();
    private long kept;

    Staging(NativeDomain domain, long endpoint) {
        this.domain = domain;
        this.endpoint = endpoint;
    }

    /** Throws {@link FabricException} if there is no memory. */
    Block take(long length) {
        int shift = length <= 1 << SMALLEST_SHIFT ? SMALLEST_SHIFT : Long.SIZE - Long.numberOfLeadingZeros(length - 1);
        ArrayDeque<Block> blocks = idle.get(shift);
        if (blocks.isEmpty()) {
            cut(length > MOST_KEPT ? length : 1L << shift, blocks);
        }
        Block block = blocks.pop();
        kept -= block.size() < CHUNK ? 0 : block.size();
        return block;
    }

    void give(Block block) {
        if (block.size() >= CHUNK && kept + block.size() > MOST_KEPT) {
            chunks.remove(block.chunk());
            if (domain.library.close(block.chunk().registration())) {
                unmap(block.chunk());
            }
        } else {
            kept += block.size() < CHUNK ? 0 : block.size();
            idle.get(Long.numberOfTrailingZeros(block.size())).push(block);
        }
    }

    void unregister() {
        chunks.forEach(chunk -> domain.library.close(chunk.registration()));
    }

    /**
     * Frees all the memory.
     *
     * @param exposed what a peer on this host may yet copy from or to. Its addresses are never used again, so that the
     *     copy fails.
     */
    void free(Set<Chunk> exposed) {
        for (Chunk chunk : chunks) {
            if (exposed.contains(chunk)) {
                Pages.seal(chunk.address(), chunk.size());
            } else {
                unmap(chunk);
            }
        }
        chunks.clear();
    }

    private void cut(long size, ArrayDeque<Block> blocks) {
        Chunk chunk = map(Math.max(size, CHUNK));
        long descriptor = chunk.registration() == 0 ? 0 : Raw.get(chunk.registration() + FidMr.MEM_DESC);
        for (long address = chunk.address() + chunk.size() - size; address >= chunk.address(); address -= size) {
            blocks.push(new Block(chunk, address, size, descriptor, new Slab(Raw.view(address, size))));
        }
        kept += size < CHUNK ? 0 : size;
    }

    private Chunk map(long size) {
        long address = Pages.map(size);
        try {
            Chunk chunk = new Chunk(
                    address, size, domain.info.needs(Fi.MR_LOCAL) ? domain.registerLocal(address, size, endpoint) : 0);
            chunks.add(chunk);
            return chunk;
        } catch (RuntimeException e) {
            Pages.unmap(address, size);
            throw e;
        }
    }

    private static void unmap(Chunk chunk) {
        Pages.unmap(chunk.address(), chunk.size());
    }
}
