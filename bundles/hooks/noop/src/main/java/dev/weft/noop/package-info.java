/** The smallest hook: it is shown every call, and does nothing. */
@NullMarked
package dev.weft.noop;

import org.jspecify.annotations.NullMarked;
