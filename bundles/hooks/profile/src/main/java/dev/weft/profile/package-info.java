/** A hook that counts calls and bytes by size. */
@NullMarked
package dev.weft.profile;

import org.jspecify.annotations.NullMarked;
