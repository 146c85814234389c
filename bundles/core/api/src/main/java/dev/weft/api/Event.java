package dev.weft.api;

import java.nio.ByteBuffer;

/** What happens to connections and paths. */
public sealed interface Event {
    /** Someone asks to connect ({@code FI_CONNREQ}). Answer with {@link Domain#accept} or {@link ConnectionRequest#reject}. */
    record Requested(PassiveEndpoint listener, ConnectionRequest request) implements Event {}

    /**
     * A connection stands ({@code FI_CONNECTED}). Both sides get this.
     *
     * @param data for the side that connected, what came with the accept
     */
    record Connected(Endpoint endpoint, ByteBuffer data) implements Event {}

    /**
     * A connection could not be made, or has ended other than by this side's own call ({@code FI_SHUTDOWN}).
     *
     * @param data what came with a reject, when the code is {@link ErrorCode#REJECTED}
     */
    record Ended(Endpoint endpoint, FabricException cause, ByteBuffer data) implements Event {}

    /** An {@code ofi_link} endpoint has its first path to a peer, another, or none. A queue keeps the latest 4,096. */
    record PathChanged(Endpoint endpoint, PeerPath path) implements Event {}
}
