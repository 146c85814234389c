/** Behaviour tests, written once. A provider runs them by extending {@link dev.weft.conformance.Conformance}. */
@Export
@NullMarked
@Version("0.1.0")
package dev.weft.conformance;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
