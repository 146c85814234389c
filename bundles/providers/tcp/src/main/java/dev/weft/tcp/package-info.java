/**
 * C libfabric's tcp protocol, version 3, on the JDK's non-blocking channels: messages and RMA over connected (MSG) and
 * reliable datagram (RDM) endpoints. An RDM endpoint listens on its address and connects on first use. Both use the same
 * frames, and one connection carries both directions.
 */
@NullMarked
package dev.weft.tcp;

import org.jspecify.annotations.NullMarked;
