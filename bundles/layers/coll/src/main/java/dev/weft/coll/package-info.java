/** The offload provider {@code off_coll}: each collective is planned as a list of steps, which run without blocking. */
@NullMarked
package dev.weft.coll;

import org.jspecify.annotations.NullMarked;
