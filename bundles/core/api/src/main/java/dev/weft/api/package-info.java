/**
 * The fabric API: libfabric's objects and meanings, spelled out. Start at {@link dev.weft.api.Registry}.
 *
 * <p>Lack of room is a return value, misuse throws, and whatever fails after an operation was accepted arrives as a
 * failed {@link dev.weft.api.Completion}. Closing an object closes those that were opened from it, and closing twice
 * does nothing.
 */
@Export
@NullMarked
@Version("0.1.0")
package dev.weft.api;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
