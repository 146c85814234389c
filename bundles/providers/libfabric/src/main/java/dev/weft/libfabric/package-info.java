/** Each provider of the installed C libfabric, as a Weft provider. */
@NullMarked
package dev.weft.libfabric;

import org.jspecify.annotations.NullMarked;
