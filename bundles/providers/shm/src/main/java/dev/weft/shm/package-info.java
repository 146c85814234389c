/**
 * Messages between the processes of one host.
 *
 * <p>A sender's first message to a peer makes a {@link dev.weft.shm.PairFile} and a Unix socket connection to that peer.
 * The file carries the messages. The socket wakes a side that sleeps, and its end tells that a side has gone.
 */
@NullMarked
package dev.weft.shm;

import org.jspecify.annotations.NullMarked;
