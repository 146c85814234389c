package dev.weft.api;

import org.osgi.annotation.versioning.ProviderType;

/** A constant that libfabric has a name for. */
@ProviderType
public interface Symbolic {
    /** That name, such as {@code FI_TAGGED}. */
    String symbol();
}
