package dev.weft.debug;

import dev.weft.spi.Buffers;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The checksums of a buffer's blocks. Of a block that is longer than its share of the budget, only both ends count. */
final class Fingerprint {
    private static final int MOST_BLOCKS = 64;
    private static final int SHORTEST_BLOCK = 8;
    private static final int CHUNK = 8192;

    /** What it takes to read any kind of buffer. Not thread-safe. */
    static final class Reader {
        private final CRC32C checksum = new CRC32C();
        private final byte[] chunk = new byte[CHUNK];

        private void add(Object buffer, long start, long end) {
            for (long at = start; at < end; at += CHUNK) {
                int count = (int) Math.min(CHUNK, end - at);
                Buffers.copy(buffer, at, chunk, 0, count);
                checksum.update(chunk, 0, count);
            }
        }
    }

    private final Post post;
    private final long blockSize;
    private final long share;
    private final int[] sums;

    private Fingerprint(Post post, long budget) {
        this.post = post;
        blockSize = Math.max(SHORTEST_BLOCK, Math.ceilDiv(post.length, MOST_BLOCKS));
        share = Math.ceilDiv(budget, MOST_BLOCKS);
        sums = new int[(int) Math.ceilDiv(post.length, blockSize)];
    }

    /** Null if the buffer cannot be read. */
    static @Nullable Fingerprint of(Post post, long budget, Reader reader) {
        Fingerprint print = new Fingerprint(post, budget);
        try {
            Arrays.setAll(print.sums, block -> print.sum(block, reader));
            return print;
        } catch (IllegalStateException | WrongThreadException | InternalError _) {
            return null;
        }
    }

    /** Where the first block that starts at or after this offset has changed. Null if none has, or it cannot be read. */
    @Nullable
    String changeFrom(long offset, Reader reader) {
        try {
            for (int block = (int) Math.ceilDiv(offset, blockSize); block < sums.length; block++) {
                if (sum(block, reader) != sums[block]) {
                    return "between its bytes " + block * blockSize + " and " + (endOf(block) - 1);
                }
            }
            return null;
        } catch (IllegalStateException | WrongThreadException | InternalError _) {
            return null;
        }
    }

    private int sum(int block, Reader reader) {
        long start = post.offset + block * blockSize;
        long end = post.offset + endOf(block);
        reader.checksum.reset();
        if (end - start <= share) {
            reader.add(post.buffer, start, end);
        } else {
            reader.add(post.buffer, start, start + share / 2);
            reader.add(post.buffer, end - share / 2, end);
        }
        return (int) reader.checksum.getValue();
    }

    private long endOf(int block) {
        return Math.min(post.length, (block + 1) * blockSize);
    }
}
