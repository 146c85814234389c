/** {@code weft perf}: a leader and a follower, each in its own JVM, time workloads through the public API. */
@NullMarked
package dev.weft.cli.perf;

import org.jspecify.annotations.NullMarked;
