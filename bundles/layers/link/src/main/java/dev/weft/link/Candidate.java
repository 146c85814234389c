package dev.weft.link;

import dev.weft.api.Address;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import org.jspecify.annotations.Nullable;

/** One way that a peer might be reached, and how trying it has gone. */
final class Candidate {
    /** A dial that takes longer has met silence, rather than a refusal that is on its way. */
    private static final int SILENT_TICKS = 4;

    private static final int LONGEST_PAUSE_TICKS = 100;

    final OpenPath path;
    final Address remote;

    @Nullable
    Conduit conduit;

    /** Why it last failed, unless a peer that does not poll could explain that. */
    @Nullable
    FabricException refusal;

    private int pause;
    private int lastPause;
    private int diallingTicks;

    Candidate(OpenPath path, Address remote) {
        this.path = path;
        this.remote = remote;
    }

    boolean isAt(OpenPath otherPath, Address otherRemote) {
        return path.equals(otherPath) && remote.equals(otherRemote);
    }

    boolean isUsable() {
        return conduit != null && conduit.isUsable();
    }

    /** Whether it is being dialled, and may well answer in a moment. */
    boolean isPromising() {
        return conduit != null && !conduit.isAdmitted() && refusal == null && diallingTicks <= SILENT_TICKS;
    }

    /** @param urgent whether to cut a long pause short */
    void dialIfDue(Link link, boolean urgent) {
        if (conduit != null || (pause > 0 && !(urgent && lastPause - pause >= 2))) {
            return;
        }
        Conduit free = path.conduitTo(remote);
        diallingTicks = 0;
        if (free.isFree()) {
            conduit = free;
            free.dial(link);
        } else if (free.link() != null) {
            failed(new FabricException(ErrorCode.PEER_UNREACHABLE, "another endpoint is there"));
        }
    }

    void admitted(Conduit admitted) {
        conduit = admitted;
        refusal = null;
    }

    void failed(FabricException cause) {
        conduit = null;
        refusal = cause.code() == ErrorCode.TIMED_OUT && !path.isAnsweredUnpolled() ? null : cause;
        lastPause = Math.clamp(2L * lastPause, 1, LONGEST_PAUSE_TICKS);
        pause = lastPause;
    }

    /** Says that the peer's paths have changed. */
    void hurry() {
        pause = 0;
        lastPause = 0;
    }

    void tick() {
        pause = Math.max(0, pause - 1);
        if (isUsable()) {
            lastPause = Math.max(0, lastPause - 1);
        } else if (conduit != null && ++diallingTicks > SILENT_TICKS && !path.isAnsweredUnpolled()) {
            refusal = null;
        }
    }

    @Override
    public String toString() {
        return path.name() + ": " + (refusal == null ? "silent" : refusal.getMessage());
    }
}
