package dev.weft.api;

import java.lang.foreign.MemorySegment;
import org.osgi.annotation.versioning.ProviderType;

/** Memory that peers can reach through the endpoints of its domain, if they know its key ({@code fid_mr}). */
@ProviderType
public interface MemoryRegion extends AutoCloseable {
    long key();

    /** What peers call its first byte: 0 or, with virtual addressing, its address in this process. */
    long address();

    MemorySegment segment();

    /** Revokes the key. When this returns no peer touches the memory, and an access that was under way fails. */
    @Override
    void close();
}
