/** {@code weft ctl}. */
@NullMarked
package dev.weft.cli.ctl;

import org.jspecify.annotations.NullMarked;
