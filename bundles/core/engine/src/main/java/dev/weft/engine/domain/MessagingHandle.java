package dev.weft.engine.domain;

import dev.weft.api.BufferList;
import dev.weft.api.Flags;
import dev.weft.api.Limit;
import dev.weft.api.TransmitContext;
import dev.weft.spi.EndpointDriver;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** Adds the calls that post sends. */
class MessagingHandle extends ReceivingHandle implements TransmitContext {
    final CompletionQueueHandle sends;

    MessagingHandle(DomainHandle domain, Supply.Binding binding, EndpointDriver driver, Attachments attachments) {
        super(domain, binding, driver, attachments);
        sends = attachments.sends;
    }

    @Override
    public final boolean send(
            MemorySegment buffer, long offset, long length, long peer, long tag, long data, int flags, long context) {
        BufferRules.check(buffer, offset, length, isKept(flags));
        return postSend(buffer, offset, length, peer, tag, data, flags, context);
    }

    @Override
    public final boolean send(
            byte[] buffer, int offset, int length, long peer, long tag, long data, int flags, long context) {
        BufferRules.checkRange(offset, length, buffer.length);
        return postSend(buffer, offset, length, peer, tag, data, flags, context);
    }

    @Override
    public final boolean send(
            ByteBuffer buffer, int offset, int length, long peer, long tag, long data, int flags, long context) {
        BufferRules.checkRange(offset, length, buffer.capacity());
        return buffer.hasArray()
                ? send(buffer.array(), buffer.arrayOffset() + offset, length, peer, tag, data, flags, context)
                : send(segmentOf(buffer), offset, length, peer, tag, data, flags, context);
    }

    @Override
    public final boolean send(BufferList pieces, long peer, long tag, long data, int flags, long context) {
        rules.checkPieces(pieces, Limit.TRANSMIT_VECTORS);
        return postSend(pieces, 0, BufferRules.check(pieces, false, isKept(flags)), peer, tag, data, flags, context);
    }

    /** Whether another thread may read the buffer of an operation with these flags. */
    final boolean isKept(int flags) {
        return sharesBuffers && (flags & Flags.INJECT) == 0;
    }

    private boolean postSend(
            Object buffer, long offset, long length, long peer, long tag, long data, int posted, long context) {
        int flags = rules.forSend(posted, length);
        long usedTag = (flags & Flags.TAGGED) != 0 ? tag : 0;
        long usedData = (flags & Flags.DATA) != 0 ? data : 0;
        gate.enter();
        try {
            EndpointDriver current = driver();
            if (!hasRoom(sends)) {
                return false;
            }
            HookedPosts hooked = hooked();
            long marked = hooked == null
                    ? flags
                    : hooked.sending(buffer, offset, length, peer, usedTag, usedData, flags, context);
            boolean accepted = false;
            try {
                accepted = current.send(buffer, offset, length, peer, usedTag, usedData, marked, context);
                return accepted;
            } finally {
                if (hooked != null) {
                    hooked.returned(flags | Flags.SEND, accepted);
                }
            }
        } finally {
            gate.exit();
        }
    }
}
