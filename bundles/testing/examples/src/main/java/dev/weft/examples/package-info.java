/** Whole programs, each of which {@code weft run} starts from its source file. */
@NullMarked
package dev.weft.examples;

import org.jspecify.annotations.NullMarked;
