/** What providers on IP sockets share: addresses as text, the ranking of interfaces, and an offer for each. */
@Export
@NullMarked
@Version("0.1.0")
package dev.weft.engine.net;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
