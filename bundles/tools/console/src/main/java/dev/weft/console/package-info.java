/** A Felix Web Console page over the same commands. */
@NullMarked
package dev.weft.console;

import org.jspecify.annotations.NullMarked;
