package dev.weft.spi;

import org.osgi.annotation.versioning.ConsumerType;

/** A region that a provider's own library serves, under the key and the address that this gave it. */
@ConsumerType
public interface Enrolment {
    long key();

    long address();

    /** Revokes it. This is called once, and before its domain's memory is freed. */
    void close();
}
