/** {@code weft run}: starts a job on this host. */
@NullMarked
package dev.weft.cli.run;

import org.jspecify.annotations.NullMarked;
