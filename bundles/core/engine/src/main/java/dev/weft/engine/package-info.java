/**
 * The meaning of messages, written once: matching, unexpected messages, truncation and completions.
 *
 * <p>A provider supplies only a {@link dev.weft.engine.Transport}, which moves bytes and reports them to a {@link
 * dev.weft.engine.Sink}. Every call is made inside the domain's gate.
 */
@Export
@NullMarked
@Version("0.1.0")
package dev.weft.engine;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
