/** {@code weft top}. */
@NullMarked
package dev.weft.cli.top;

import org.jspecify.annotations.NullMarked;
