/**
 * Reliable datagrams over C libfabric's tcp protocol, version 3, on the JDK's non-blocking channels. An endpoint listens
 * on its address and connects on first use; one connection carries both directions.
 */
@NullMarked
package dev.weft.tcp;

import org.jspecify.annotations.NullMarked;
