/** What a launcher tells a rank, and passes between ranks. */
@NullMarked
package dev.weft.job.launch;

import org.jspecify.annotations.NullMarked;
