package dev.weft.job;

import org.osgi.annotation.versioning.ProviderType;

/** Memory that other processes can reach, once they have been told its address and key. */
@ProviderType
public interface Exposure extends AutoCloseable {
    /** What they call its first byte. */
    long address();

    long key();

    @Override
    void close();
}
