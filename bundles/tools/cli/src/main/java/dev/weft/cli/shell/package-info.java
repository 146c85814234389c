/** {@code weft shell}. */
@NullMarked
package dev.weft.cli.shell;

import org.jspecify.annotations.NullMarked;
