/** Finds, vets and loads the C libraries that are installed on the system, for the providers that bridge to them. */
@Export
@NullMarked
@Version("0.1.0")
package dev.weft.engine.system;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
