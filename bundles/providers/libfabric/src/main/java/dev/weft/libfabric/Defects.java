package dev.weft.libfabric;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Guarantee;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What each provider's offers leave out, and why. The conformance suite has shown each fault. */
final class Defects {
    /** What the library's API has no way to promise, or safety forbids, on any provider. */
    private static final Set<Guarantee> OF_ALL = Set.of(
            Guarantee.BOUNDED_HOLDING,
            Guarantee.WAITING_AT_THE_SENDER,
            Guarantee.NOTICE_OF_LOSS,
            Guarantee.ALL_ATOMICS,
            Guarantee.FAILING_WITH_THE_BUFFER,
            Guarantee.EMPTY_REJECTS,
            Guarantee.ANY_MEMORY_AS_REGION,
            Guarantee.PICKED_KEYS,
            Guarantee.CHOICE_OF_ADDRESSING);

    private static final Map<String, String> UNUSABLE = Map.of(
            "ofi_rxm", "it reports deliveries too early, and can crash when a connection breaks; use Weft's ofi_rxm",
            "ofi_rxd",
                    "it cuts messages without a word, and never ends a send to a peer that has gone; use Weft's ofi_rxd");

    private Defects() {}

    /** Throws the reason if a provider is to make no offers. */
    static void requireUsable(String provider) {
        String reason = UNUSABLE.get(provider);
        if (reason != null) {
            throw new FabricException(ErrorCode.NO_MATCH, reason);
        }
    }

    /** The capabilities of an entry that hold. */
    static long soundCapabilities(Info info) {
        if (!isOverSockets(info) && !info.sharesMemory()) {
            return info.capabilities();
        }
        // A write that is under way goes on after its region is closed, into memory that may be freed, and shm does not
        // report a denied access. So these serve none, and start them only where Weft's tcp can be the target.
        long accesses = Fi.REMOTE_READ | Fi.REMOTE_WRITE | Fi.ATOMIC | (isTcp(info) ? 0 : Fi.RMA);
        // A receive that names its source takes a stranger's message or, in shm 2, passes an older receive. And in
        // sockets a send to a context that is not there never ends.
        return info.capabilities() & ~accesses & ~Fi.DIRECTED_RECV & ~Fi.NAMED_RX_CTX;
    }

    /** sockets does not say that a message has data if that came before its receive. */
    static boolean carriesData(Info info) {
        return info.dataSize() > 0 && !info.provider().equals("sockets");
    }

    static Set<Guarantee> withdrawn(Info info) {
        Set<Guarantee> withdrawn = EnumSet.copyOf(OF_ALL);
        if (info.tagBits() != -1 && info.has(Fi.TAGGED)) {
            withdrawn.add(Guarantee.WIDE_TAGS);
        }
        if (isOverSockets(info)) {
            withdrawn.add(Guarantee.PEEKS); // an empty message that was claimed is lost or repeated
        }
        if (isTcp(info)) {
            withdrawn.add(Guarantee.PASSING);
        } else if (info.provider().equals("udp")) {
            withdrawn.add(Guarantee.CANCELLING);
        } else if (info.protocol() == Fi.PROTO_SHM && info.isOfFirstVersion()) {
            // It takes a peek for a receive, and compares every bit of the tag of a message that came first.
            withdrawn.addAll(
                    List.of(Guarantee.PEEKS, Guarantee.WILDCARDS, Guarantee.PASSING, Guarantee.EMPTY_DELIVERIES));
        }
        return withdrawn;
    }

    /**
     * The level at which a send has left this process. For tcp and shm that is the lowest, and any other would wait for
     * a receive.
     */
    static long levelOfLeaving(Info info) {
        return info.type() == Fi.EP_DGRAM || info.sharesMemory() || isTcp(info) ? 0 : Fi.TRANSMIT_COMPLETE;
    }

    /** Whether it needs an {@link Overflow}. */
    static boolean cutsBadly(Info info) {
        return info.protocol() == Fi.PROTO_SHM || isTcp(info);
    }

    /** sockets reports any broken connection as {@code FI_EIO}. */
    static int errorOfTransmit(Info info, int error) {
        return error == Fi.EIO && info.provider().equals("sockets") ? Fi.ECONNRESET : error;
    }

    private static boolean isOverSockets(Info info) {
        return isTcp(info) || info.provider().equals("udp") || info.provider().equals("sockets");
    }

    private static boolean isTcp(Info info) {
        return info.provider().equals("tcp") || info.provider().equals("net");
    }
}
