/** One reliable endpoint over every provider, which outlives each of them. */
@NullMarked
package dev.weft.link;

import org.jspecify.annotations.NullMarked;
