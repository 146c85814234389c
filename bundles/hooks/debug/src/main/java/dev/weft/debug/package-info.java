/** A hook that catches a program's mistakes. */
@NullMarked
package dev.weft.debug;

import org.jspecify.annotations.NullMarked;
