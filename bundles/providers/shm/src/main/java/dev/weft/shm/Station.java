package dev.weft.shm;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Peer;
import dev.weft.engine.Sink;
import dev.weft.engine.files.Claim;
import dev.weft.engine.files.SharedDirectory;
import dev.weft.spi.Log;
import dev.weft.spi.Scheduler;
import dev.weft.spi.SharedBlocks;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What all the connections of one endpoint work with.
 *
 * @param source the owner that peers know it by: its own, or that of the first context of its scalable endpoint
 * @param bulkSends how many long messages it has announced and not finished, to all peers
 */
record Station(
        Claim claim,
        long source,
        Sink sink,
        Scheduler scheduler,
        SharedBlocks blocks,
        Map<Peer, ReplyPath> replyPaths,
        AtomicInteger bulkSends) {
    private static final Logger LOG = Log.of(ShmProvider.NAME, Log.Subsystem.EP_CTRL);

    SharedDirectory directory() {
        return claim.directory();
    }

    ReplyPath replyPath(Peer peer) {
        return replyPaths.computeIfAbsent(peer, _ -> new ReplyPath());
    }

    static FabricException gone(Peer peer) {
        return new FabricException(ErrorCode.PEER_UNREACHABLE, "the peer " + peer + " has closed or died");
    }

    /** Logs what a peer did wrong, and returns the failure for its operations. */
    static FabricException broken(Peer peer, FabricException violation) {
        String reason = "ended the connection with " + peer + ": " + violation.getMessage();
        LOG.log(Level.WARNING, reason);
        return new FabricException(violation.code(), reason);
    }
}
