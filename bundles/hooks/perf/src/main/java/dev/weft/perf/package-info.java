/** A hook that counts operations and times them. */
@NullMarked
package dev.weft.perf;

import org.jspecify.annotations.NullMarked;
