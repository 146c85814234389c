/** A hook that records recent calls and completions. */
@NullMarked
package dev.weft.trace;

import org.jspecify.annotations.NullMarked;
