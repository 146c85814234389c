/** Starts Weft inside a plain Java program. */
@Export
@NullMarked
@Version("0.1.0")
package dev.weft.embed;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
