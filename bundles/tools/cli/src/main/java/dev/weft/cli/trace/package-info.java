/** {@code weft trace}, which works on the trace hook's files. */
@NullMarked
package dev.weft.cli.trace;

import org.jspecify.annotations.NullMarked;
