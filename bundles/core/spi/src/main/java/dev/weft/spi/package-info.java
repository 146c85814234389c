/**
 * What a provider implements, and what the core gives it.
 *
 * <p>Apart from discovery, every call in either direction is made inside the domain's
 * gate: one thread at a time, which must not block. A provider therefore needs no lock.
 */
@Export
@NullMarked
@Version("0.1.0")
package dev.weft.spi;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
