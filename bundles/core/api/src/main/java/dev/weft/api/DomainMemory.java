package dev.weft.api;

import java.lang.foreign.MemorySegment;
import org.osgi.annotation.versioning.ProviderType;

/** Memory from {@link Domain#allocate}. It lasts until it or its domain is closed. */
@ProviderType
public interface DomainMemory extends AutoCloseable {
    MemorySegment segment();

    @Override
    void close();
}
