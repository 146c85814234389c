/** Discovery over the providers that are installed at this moment. */
@NullMarked
package dev.weft.registry;

import org.jspecify.annotations.NullMarked;
