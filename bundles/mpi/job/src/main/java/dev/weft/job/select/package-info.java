/** Chooses a component, a provider and the settings to run it with. */
@NullMarked
package dev.weft.job.select;

import org.jspecify.annotations.NullMarked;
