package dev.weft.profile;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.spi.Ledger;
import dev.weft.spi.Log;
import dev.weft.spi.Site;
import dev.weft.spi.Tap;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts the posts that are accepted, and the sends and receives that succeed. */
final class ProfileTap implements Tap {
    private static final Logger LOG = Log.of(ProfileHook.NAME, Log.Subsystem.CORE);
    private static final int RECEIVED = Profile.indexOf(Call.RECV_COMPLETION);
    private static final int SENT = Profile.indexOf(Call.SEND_COMPLETION);

    private final Site site;
    private final Ledger<Profile> ledger;
    private final Profile profile;
    private boolean closing;

    /** The post that is under way. It is an index since storing a reference costs a GC barrier. */
    private int posted;

    private long postedLength;

    ProfileTap(Site site, Ledger<Profile> ledger) {
        this.site = site;
        this.ledger = ledger;
        profile = ledger.open(site);
    }

    @Override
    public void sending(
            int id, int flags, Object buffer, long offset, long length, long peer, long tag, long data, long context) {
        begin(Call.ofSend(flags), length);
    }

    @Override
    public void receiving(
            int id,
            int flags,
            Object buffer,
            long offset,
            long length,
            long source,
            long tag,
            long ignore,
            long context) {
        begin(Call.ofReceive(flags), 0);
    }

    @Override
    public void accessing(
            int id,
            int flags,
            Object buffer,
            long offset,
            long length,
            long peer,
            long address,
            long data,
            long context) {
        begin(Call.ofAccess(flags), length);
    }

    @Override
    public void updating(
            int id,
            int flags,
            Object buffer,
            long offset,
            long length,
            long peer,
            long address,
            AtomicOperation operation,
            AtomicType type,
            long context) {
        begin(Call.ofAtomic(flags, operation), length);
    }

    @Override
    public void returned(int id, int flags, boolean accepted) {
        if (accepted) {
            profile.add(posted, postedLength);
        }
    }

    @Override
    public void completed(
            int id,
            int flags,
            long length,
            long peer,
            long tag,
            long data,
            long context,
            @Nullable FabricException error) {
        if (error != null) {
            return;
        }
        if ((flags & (Flags.RECEIVE | Flags.PEEK)) == Flags.RECEIVE) {
            profile.add(RECEIVED, length);
        } else if ((flags & (Flags.SEND | Flags.INJECT)) == Flags.SEND) {
            profile.add(SENT, 0);
        }
    }

    @Override
    public void closing(FabricException cause) {
        closing = true;
    }

    @Override
    public void detached() {
        ledger.close(site);
        if (closing && !profile.isEmpty() && LOG.isLoggable(Level.INFO)) {
            LOG.log(
                    Level.INFO,
                    "the profile of {0} on {1}:\n{2}",
                    site.address(),
                    site.offer().provider(),
                    Profile.table(List.of(profile)));
        }
    }

    private void begin(Call call, long length) {
        posted = Profile.indexOf(call);
        postedLength = length;
    }
}
