/** Reliable datagrams over any provider's connections, in C libfabric's ofi_rxm protocol. */
@NullMarked
package dev.weft.rxm;

import org.jspecify.annotations.NullMarked;
