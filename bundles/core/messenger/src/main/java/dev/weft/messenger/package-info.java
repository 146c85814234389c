/** Sends and receives by tag, with blocking calls or futures. Start at {@link dev.weft.messenger.Messenger}. */
@Export
@NullMarked
@Version("0.1.0")
package dev.weft.messenger;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
