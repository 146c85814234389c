/** The Unix sockets through which commands reach a process. */
@NullMarked
package dev.weft.control.socket;

import org.jspecify.annotations.NullMarked;
