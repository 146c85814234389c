/** Files that the processes of one user share, and their removal once their owner is gone. */
@Export
@NullMarked
@Version("0.1.0")
package dev.weft.engine.files;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
