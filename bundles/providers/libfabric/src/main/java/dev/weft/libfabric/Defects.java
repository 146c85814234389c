package dev.weft.libfabric;

import dev.weft.api.Guarantee;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** What each provider's offers leave out, and why. The conformance suite has shown each fault. */
final class Defects {
    /** With any layer on them. */
    private static final Pattern OVER_SOCKETS = Pattern.compile("(tcp|net|udp|sockets)(;.*)?");

    private static final Pattern OVER_TCP = Pattern.compile("(tcp|net)(;.*)?");

    /** What the library's API has no way to say, or safety forbids, on any provider. */
    private static final Set<Guarantee> OF_ALL = Set.of(
            Guarantee.BOUNDED_HOLDING,
            Guarantee.FAILING_WITH_THE_BUFFER,
            Guarantee.EMPTY_REJECTS,
            Guarantee.ANY_MEMORY_AS_REGION,
            Guarantee.PICKED_KEYS,
            Guarantee.CHOICE_OF_ADDRESSING);

    private Defects() {}

    /** The capabilities of an entry that hold. */
    static long soundCapabilities(Info info) {
        if (!OVER_SOCKETS.matcher(info.provider()).matches()) {
            return info.capabilities();
        }
        // A write that is under way goes on after its region is closed, into memory that may be freed. Only tcp has
        // another target to start accesses at, which is Weft's own.
        long accesses = Fi.REMOTE_READ | Fi.REMOTE_WRITE | Fi.ATOMIC | (isTcp(info) ? 0 : Fi.RMA);
        // A receive that names its source takes a message from any stranger.
        return info.capabilities() & ~accesses & ~Fi.DIRECTED_RECV;
    }

    static Set<Guarantee> withdrawn(Info info) {
        Set<Guarantee> withdrawn = EnumSet.copyOf(OF_ALL);
        boolean isShm = info.protocol() == Fi.PROTO_SHM;
        if (!isShm) {
            withdrawn.add(Guarantee.NOTICE_OF_LOSS); // only there can Weft see for itself whether a peer lives
        }
        // The old shm takes a peek for a receive, and the others lose or repeat an empty message that was claimed.
        if (OVER_SOCKETS.matcher(info.provider()).matches() || (isShm && info.isOfFirstVersion())) {
            withdrawn.add(Guarantee.PEEKS);
        }
        if (isTcp(info)) {
            withdrawn.addAll(List.of(Guarantee.PASSING, Guarantee.LENGTH_OF_CUT_MESSAGES));
        } else if (info.provider().equals("udp")) {
            withdrawn.add(Guarantee.CANCELLING);
        }
        return withdrawn;
    }

    /**
     * The level at which a send has left this process. For tcp and shm that is the lowest, and any other would wait for
     * a receive.
     */
    static long levelOfLeaving(Info info) {
        return info.type() == Fi.EP_DGRAM
                        || info.sharesMemory()
                        || OVER_TCP.matcher(info.provider()).matches()
                ? 0
                : Fi.TRANSMIT_COMPLETE;
    }

    private static boolean isTcp(Info info) {
        return info.provider().equals("tcp") || info.provider().equals("net");
    }
}
