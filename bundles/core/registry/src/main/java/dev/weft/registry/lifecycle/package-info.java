/** Follows services as they come and go, and ends the endpoints of those that went. */
@NullMarked
package dev.weft.registry.lifecycle;

import org.jspecify.annotations.NullMarked;
