/** Reliable datagrams over any provider's unreliable ones, in C libfabric's ofi_rxd protocol. */
@NullMarked
package dev.weft.rxd;

import org.jspecify.annotations.NullMarked;
