package dev.weft.engine;

import dev.weft.api.Address;
import dev.weft.spi.MessageNumbers;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Shows hooks the counts that each {@link Peer} keeps. */
final class Numbering implements MessageNumbers {
    private final Instant since = Instant.now();
    private final Peers peers;
    private final Matcher matcher;

    Numbering(Peers peers, Matcher matcher) {
        this.peers = peers;
        this.matcher = matcher;
    }

    @Override
    public Instant since() {
        return since;
    }

    @Override
    public long ofSend(long peer) {
        try {
            return Math.max(0, peers.numbered(peer).sent + 1);
        } catch (IllegalArgumentException _) {
            return 0; // the send itself is about to say so
        }
    }

    @Override
    public long ofReceive() {
        return Math.max(0, matcher.reportedNumber);
    }

    @Override
    public @Nullable Address stranger() {
        return matcher.reportedStranger;
    }
}
