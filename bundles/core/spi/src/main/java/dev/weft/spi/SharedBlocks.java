package dev.weft.spi;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The blocks of a domain's memory that peers on this host can map. */
@ProviderType
public interface SharedBlocks {
    /** The block that holds this segment, or null if it is other memory. */
    @Nullable
    Block find(MemorySegment segment);

    /** Memory that is mapped from the file that {@code owner} and {@code serial} name. */
    record Block(long owner, long serial, MemorySegment memory) {}
}
