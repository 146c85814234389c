/** The handles that programs hold of groups for collectives. */
@NullMarked
package dev.weft.registry.collective;

import org.jspecify.annotations.NullMarked;
