package dev.weft.rxd;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.spi.CompletionSink;
import org.jspecify.annotations.Nullable;

/** Takes the completions of the core's sends, which are injected and so complete only to fail. */
record Bounces(Directory directory) implements CompletionSink {
    @Override
    public void add(long context, long flags, long length, long tag, long data, long peer) {}

    @Override
    public void add(
            long context,
            long flags,
            long length,
            long tag,
            long data,
            long peer,
            long offset,
            long messageLength,
            @Nullable Address unknownSource,
            @Nullable FabricException error) {
        Link link = peer == AddressVector.UNKNOWN ? null : directory.numbered(peer).link;
        if (link != null && error != null && error.code() == ErrorCode.PEER_UNREACHABLE) {
            link.liveness.bounced(error);
        }
    }

    @Override
    public boolean hasRoom() {
        return true;
    }
}
