/** The installed UCX, as a Weft provider. */
@NullMarked
package dev.weft.ucx;

import org.jspecify.annotations.NullMarked;
