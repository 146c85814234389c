package dev.weft.spi;

import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The regions of a domain. */
@ProviderType
public interface Regions {
    /** The open region with this key. */
    @Nullable
    Region find(long key);

    /** For a layer: lets whoever is told its random key reach a part of a buffer, from address 0, until it is closed. */
    Region expose(Object buffer, long offset, long length, int rights);
}
