/** From a launcher to a connected set of ranks. Start at {@link dev.weft.job.Job}. */
@Export
@NullMarked
@Version("0.1.0")
package dev.weft.job;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
