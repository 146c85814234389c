/** Whether an offer meets the hints, and what is left of it then. These are pure functions. */
@NullMarked
package dev.weft.registry.negotiation;

import org.jspecify.annotations.NullMarked;
