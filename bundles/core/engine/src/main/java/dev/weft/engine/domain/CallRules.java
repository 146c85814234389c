package dev.weft.engine.domain;

import dev.weft.api.BufferList;
import dev.weft.api.Capability;
import dev.weft.api.ContextAttributes;
import dev.weft.api.EndpointOptions;
import dev.weft.api.EndpointType;
import dev.weft.api.Flags;
import dev.weft.api.Limit;
import dev.weft.api.Offer;
import dev.weft.api.OperationFlag;
import dev.weft.spi.CompletionSink;

/** Checks the flags and sizes of an endpoint's calls against its offer, and adds the flags that its options call for. */
final class CallRules {
    private static final int LEVELS = Flags.INJECT_COMPLETE | Flags.TRANSMIT_COMPLETE | Flags.DELIVERY_COMPLETE;
    private static final int OF_ANY_TRANSMIT = Flags.COMPLETION | Flags.MORE | Flags.FENCE | LEVELS;
    private static final int OF_SEND = OF_ANY_TRANSMIT | Flags.TAGGED | Flags.DATA | Flags.INJECT;
    private static final int OF_WRITE = OF_ANY_TRANSMIT | Flags.DATA | Flags.INJECT;
    private static final int PROBING = Flags.PEEK | Flags.CLAIM | Flags.DISCARD;
    private static final int OF_RECEIVE = Flags.TAGGED | Flags.COMPLETION | Flags.MULTI_RECEIVE | PROBING;

    /** Lies above a call's flags. Among the unusual ones, it makes every call take the long way. */
    private static final long ALWAYS = 1L << Integer.SIZE;

    private final Offer offer;
    private final EndpointOptions options;
    private final boolean filtered;
    private final int lacking;
    private final int transmitDefaults;
    private final int receiveDefaults;
    private final long unusualToSend;
    private final long unusualToReceive;
    private final long unusualToWrite;
    private final long unusualToRead;
    private final long unusualToUpdate;
    private final long unusualToFetch;
    private final int injectSize;
    private final long messageSize;
    private final long atomicSize;

    CallRules(Offer offer, Attachments attachments) {
        this.offer = offer;
        options = attachments.options;
        filtered = attachments.filtersCompletions();
        injectSize = offer.limits().injectSize();
        messageSize = offer.limits().get(Limit.MESSAGE_SIZE);
        atomicSize = offer.limits().get(Limit.ATOMIC_SIZE);
        // A reliable-datagram endpoint takes both kinds of message, whichever its hints named.
        boolean tags = offer.endpointType() == EndpointType.RELIABLE_DATAGRAM || has(Capability.TAGGED);
        lacking = (tags ? 0 : Flags.TAGGED | PROBING)
                | (has(Capability.REMOTE_DATA) ? 0 : Flags.DATA)
                | (has(Capability.FENCE) ? 0 : Flags.FENCE)
                | (has(Capability.MULTI_RECEIVE) ? 0 : Flags.MULTI_RECEIVE)
                | (offer.endpointType() == EndpointType.DATAGRAM ? Flags.DELIVERY_COMPLETE : 0);
        transmitDefaults = flagsOf(offer.attributes().transmit());
        receiveDefaults = flagsOf(offer.attributes().receive());
        boolean plain = !filtered && transmitDefaults == 0;
        unusualToSend = unusual(plain && has(Capability.SEND), OF_SEND);
        unusualToReceive = unusual(
                !filtered && receiveDefaults == 0 && options.sharedReceive() == null && has(Capability.RECEIVE),
                Flags.TAGGED);
        unusualToWrite = unusual(plain && has(Capability.RMA) && has(Capability.WRITE), OF_WRITE);
        unusualToRead = unusual(plain && has(Capability.RMA) && has(Capability.READ), OF_ANY_TRANSMIT);
        unusualToUpdate =
                unusual(plain && has(Capability.ATOMIC) && has(Capability.WRITE), OF_ANY_TRANSMIT | Flags.INJECT);
        unusualToFetch = unusual(plain && has(Capability.ATOMIC) && has(Capability.READ), OF_ANY_TRANSMIT);
    }

    static void require(Offer offer, Capability capability) {
        if (!offer.capabilities().contains(capability)) {
            throw new UnsupportedOperationException(
                    "this offer of " + offer.provider() + " does not have " + capability + "; ask for it in the hints");
        }
    }

    int forSend(int flags, long length) {
        checkLength(flags, length);
        return ((flags | ALWAYS) & unusualToSend) == 0 ? flags : adjustSend(flags);
    }

    int forReceive(int flags) {
        return ((flags | ALWAYS) & unusualToReceive) == 0 ? flags : adjustReceive(flags);
    }

    int forWrite(int flags, long length) {
        checkLength(flags, length);
        return Flags.WRITE
                | (((flags | ALWAYS) & unusualToWrite) == 0
                        ? flags
                        : adjustRemote(flags, OF_WRITE, Capability.RMA, Capability.WRITE));
    }

    int forRead(int flags, long length) {
        checkLength(Flags.NONE, length);
        return Flags.READ
                | (((flags | ALWAYS) & unusualToRead) == 0
                        ? flags
                        : adjustRemote(flags, OF_ANY_TRANSMIT, Capability.RMA, Capability.READ));
    }

    int forAtomic(int flags, long length, boolean fetches) {
        int adjusted = flags;
        if (((flags | ALWAYS) & (fetches ? unusualToFetch : unusualToUpdate)) != 0) {
            adjusted = fetches
                    ? adjustRemote(flags, OF_ANY_TRANSMIT, Capability.ATOMIC, Capability.READ)
                    : adjustRemote(flags, OF_ANY_TRANSMIT | Flags.INJECT, Capability.ATOMIC, Capability.WRITE);
        }
        if (length <= 0 || length > atomicSize) {
            throw new IllegalArgumentException("an atomic covers 1 to " + atomicSize + " bytes, not " + length);
        }
        return adjusted | Flags.ATOMIC | (fetches ? Flags.READ : Flags.WRITE);
    }

    void checkPieces(BufferList list, Limit limit) {
        if (list.pieces().size() > offer.limits().get(limit)) {
            throw new IllegalArgumentException(list.pieces().size() + " pieces exceed the limit of "
                    + offer.limits().get(limit));
        }
    }

    private void checkLength(int flags, long length) {
        if ((flags & Flags.INJECT) != 0 ? length > injectSize : length > messageSize) {
            throw new IllegalArgumentException("length " + length + " exceeds the "
                    + (length > messageSize
                            ? "limit of " + messageSize
                            : "inject limit of " + injectSize + "; use send"));
        }
    }

    private int adjustSend(int flags) {
        require(offer, Capability.SEND);
        return adjustTransmit(flags, OF_SEND);
    }

    private int adjustRemote(int flags, int allowed, Capability kind, Capability direction) {
        require(offer, kind);
        require(offer, direction);
        return adjustTransmit(flags, allowed);
    }

    private int adjustTransmit(int flags, int allowed) {
        check(flags, allowed);
        boolean injected = (flags & Flags.INJECT) != 0;
        int defaults = transmitDefaults & ~((flags & LEVELS) != 0 ? LEVELS : 0) & ~(injected ? Flags.COMPLETION : 0);
        return filter(flags | defaults, injected || options.selectiveSends());
    }

    private int adjustReceive(int flags) {
        if (options.sharedReceive() != null) {
            throw new IllegalStateException("this endpoint's receives are posted on its shared receive context");
        }
        require(offer, Capability.RECEIVE);
        check(flags, OF_RECEIVE);
        if ((flags & PROBING) == 0) {
            return filter(flags | receiveDefaults, options.selectiveReceives());
        }
        boolean sensible = (flags & (Flags.TAGGED | Flags.MULTI_RECEIVE)) == Flags.TAGGED
                && (flags & PROBING) != Flags.DISCARD
                && (flags & PROBING) != PROBING;
        if (!sensible) {
            throw new IllegalArgumentException(
                    "PEEK and CLAIM need TAGGED and no MULTI_RECEIVE, and DISCARD needs one of the two");
        }
        return filter(flags, options.selectiveReceives() && (flags & Flags.PEEK) == 0);
    }

    private int filter(int flags, boolean quietUnlessAsked) {
        if (!filtered) {
            return flags;
        }
        return flags
                | Flags.COMPLETION
                | (quietUnlessAsked && (flags & Flags.COMPLETION) == 0 ? CompletionSink.QUIET : 0);
    }

    private void check(int flags, int allowed) {
        if ((flags & ~allowed) != 0) {
            throw new IllegalArgumentException(
                    "flags 0x" + Integer.toHexString(flags & ~allowed) + " do not apply here");
        } else if ((flags & lacking) != 0) {
            throw new UnsupportedOperationException("this offer of " + offer.provider() + " does not have flags 0x"
                    + Integer.toHexString(flags & lacking));
        }
    }

    private long unusual(boolean anyIsUsual, int usual) {
        return anyIsUsual ? Integer.toUnsignedLong(~(usual & ~lacking)) : -1;
    }

    private boolean has(Capability capability) {
        return offer.capabilities().contains(capability);
    }

    private static int flagsOf(ContextAttributes context) {
        int flags = 0;
        for (OperationFlag flag : context.operationFlags()) {
            flags |= switch (flag) {
                case COMPLETION -> Flags.COMPLETION;
                case MULTI_RECEIVE -> Flags.MULTI_RECEIVE;
                case INJECT_COMPLETE -> Flags.INJECT_COMPLETE;
                case TRANSMIT_COMPLETE -> Flags.TRANSMIT_COMPLETE;
                case DELIVERY_COMPLETE -> Flags.DELIVERY_COMPLETE;
                case INJECT, MULTICAST -> Flags.NONE; // no provider offers these
            };
        }
        return flags;
    }
}
