/** Runs the commands, the socket and the beans in a framework. */
@NullMarked
package dev.weft.control.host;

import org.jspecify.annotations.NullMarked;
