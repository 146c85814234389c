/** The commands that show and steer a running fabric, and the client that takes them to other processes. */
@Export
@NullMarked
@Version("0.1.0")
package dev.weft.control;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
