package dev.weft.rxm;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Peer;
import dev.weft.spi.AddressTable;
import dev.weft.spi.CompletionSink;
import dev.weft.spi.EndpointContext;
import org.jspecify.annotations.Nullable;

/** Takes a core's completions: those of a peer's RMA go on to the program, and the rest are the layer's own. */
final class CoreSink implements CompletionSink {
    /** Hears how an operation of the layer ended. */
    interface Listener {
        void ended(long context, int flags, long length, long tag, long data, @Nullable FabricException error);
    }

    private static final int REMOTE = Flags.REMOTE_READ | Flags.REMOTE_WRITE;

    private final CompletionSink program;
    private final AddressTable vector;
    private final Peer peer;
    private final Listener listener;

    CoreSink(EndpointContext above, Peer peer, Listener listener) {
        this.peer = peer;
        this.listener = listener;
        program = above.receives();
        vector = above.addresses();
    }

    @Override
    public void add(long context, long flags, long length, long tag, long data, long source) {
        add(context, flags, length, tag, data, source, 0, length, null, null);
    }

    @Override
    public void add(
            long context,
            long flags,
            long length,
            long tag,
            long data,
            long source,
            long offset,
            long messageLength,
            @Nullable Address unknownSource,
            @Nullable FabricException error) {
        if ((flags & REMOTE) == 0) {
            listener.ended(context, (int) flags, length, tag, data, error);
        } else {
            long number = vector.numberOf(peer.address());
            Address stranger = number == AddressVector.UNKNOWN ? peer.address() : null;
            program.add(context, flags, length, tag, data, number, offset, messageLength, stranger, error);
        }
    }

    @Override
    public boolean hasRoom() {
        return program.hasRoom();
    }

    @Override
    public boolean countsRemoteAccess() {
        return program.countsRemoteAccess();
    }
}
