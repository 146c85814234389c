/** A running job. */
@NullMarked
package dev.weft.job.core;

import org.jspecify.annotations.NullMarked;
