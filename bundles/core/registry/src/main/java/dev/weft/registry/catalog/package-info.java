/** Which providers are installed, in what order, and which of them are visible. Nothing here has state or does input. */
@NullMarked
package dev.weft.registry.catalog;

import org.jspecify.annotations.NullMarked;
