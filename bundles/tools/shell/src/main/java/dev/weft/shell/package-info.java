/** The same commands in Gogo. */
@NullMarked
package dev.weft.shell;

import org.jspecify.annotations.NullMarked;
