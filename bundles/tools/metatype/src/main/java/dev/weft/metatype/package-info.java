/** Describes Weft's parameters to the Metatype service. */
@NullMarked
package dev.weft.metatype;

import org.jspecify.annotations.NullMarked;
