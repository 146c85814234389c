/** Asks the visible providers and layers for their offers. */
@NullMarked
package dev.weft.registry.discovery;

import org.jspecify.annotations.NullMarked;
