/** What each command does. */
@NullMarked
package dev.weft.control.verbs;

import org.jspecify.annotations.NullMarked;
