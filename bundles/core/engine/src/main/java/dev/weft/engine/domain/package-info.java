/**
 * The handles that programs hold, and the gate, threads and memory behind them. The registry enters at {@link
 * dev.weft.engine.domain.FabricHandle}; providers have no business here.
 */
@Export
@NullMarked
@Version("0.1.0")
package dev.weft.engine.domain;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
