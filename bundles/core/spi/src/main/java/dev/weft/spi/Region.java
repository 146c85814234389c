package dev.weft.spi;

import dev.weft.api.Flags;
import org.osgi.annotation.versioning.ProviderType;

/** Memory that peers can reach: {@code length} bytes of a buffer from {@code offset}, which they call {@code address}. */
@ProviderType
public interface Region {
    long key();

    long address();

    /** As in {@link Buffers}. Once the region is closed, it is a segment that throws on any access. */
    Object buffer();

    long offset();

    long length();

    /** {@link Flags#REMOTE_READ} and {@link Flags#REMOTE_WRITE}. */
    int rights();

    /** Whether the key is random, so that knowing it is proof enough. */
    boolean hasSecretKey();

    /** Whether a layer has {@linkplain Regions#expose exposed} it, so that the program's rights and counters pass it by. */
    boolean isExposed();

    /** Runs an action when the region closes, unless it was taken back by then. */
    void onClose(Runnable action);

    void takeBack(Runnable action);

    void close();
}
