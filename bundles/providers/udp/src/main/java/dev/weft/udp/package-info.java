/** Datagrams and multicast over UDP. */
@NullMarked
package dev.weft.udp;

import org.jspecify.annotations.NullMarked;
