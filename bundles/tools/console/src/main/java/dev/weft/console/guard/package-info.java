/** Who may use the page, and the server of {@code weft console} around it. */
@NullMarked
package dev.weft.console.guard;

import org.jspecify.annotations.NullMarked;
