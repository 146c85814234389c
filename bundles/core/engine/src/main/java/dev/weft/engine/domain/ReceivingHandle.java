package dev.weft.engine.domain;

import static java.util.Objects.requireNonNull;

import dev.weft.api.AddressVector;
import dev.weft.api.BufferList;
import dev.weft.api.FittedArray;
import dev.weft.api.Flags;
import dev.weft.api.Limit;
import dev.weft.api.ReceiveContext;
import dev.weft.spi.CompletionSink;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.Incident;
import dev.weft.spi.ViewCache;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The calls that post receives. Like those of its subclasses, each checks its arguments and then passes the gate. */
class ReceivingHandle extends DriverSlot implements ReceiveContext {
    /** No message fits it, so each takes the way that makes the array. */
    private static final long UNKNOWN_LENGTH = -1;

    final CallRules rules;

    /** Whether a thread other than the poster's may touch a buffer. */
    final boolean sharesBuffers;

    private final CompletionQueueHandle receives;
    private final CompletionSink incidents;
    private final ViewCache<ByteBuffer, MemorySegment> views =
            new ViewCache<>(buffer -> MemorySegment.ofBuffer(buffer.duplicate().clear()));

    ReceivingHandle(
            DomainHandle domain, Supply.@Nullable Binding binding, EndpointDriver driver, Attachments attachments) {
        super(domain, binding, driver, attachments.all());
        rules = new CallRules(domain.offer(), attachments);
        sharesBuffers = !DomainHandle.isSingleThreaded(domain.offer());
        receives = attachments.receives;
        incidents = attachments.receiveSink;
    }

    @Override
    public final boolean receive(
            MemorySegment buffer,
            long offset,
            long length,
            long source,
            long tag,
            long ignore,
            int flags,
            long context) {
        BufferRules.checkWritable(buffer, offset, length, sharesBuffers);
        return postReceive(buffer, offset, length, source, tag, ignore, flags, context);
    }

    @Override
    public final boolean receive(
            byte[] buffer, int offset, int length, long source, long tag, long ignore, int flags, long context) {
        BufferRules.checkRange(offset, length, buffer.length);
        return postReceive(buffer, offset, length, source, tag, ignore, flags, context);
    }

    @Override
    public final boolean receive(
            ByteBuffer buffer, int offset, int length, long source, long tag, long ignore, int flags, long context) {
        BufferRules.checkRange(offset, length, buffer.capacity());
        return buffer.hasArray()
                ? receive(buffer.array(), buffer.arrayOffset() + offset, length, source, tag, ignore, flags, context)
                : receive(segmentOf(buffer), offset, length, source, tag, ignore, flags, context);
    }

    @Override
    public final boolean receive(BufferList pieces, long source, long tag, long ignore, int flags, long context) {
        rules.checkPieces(pieces, Limit.RECEIVE_VECTORS);
        return postReceive(
                pieces, 0, BufferRules.check(pieces, true, sharesBuffers), source, tag, ignore, flags, context);
    }

    @Override
    public final boolean receiveTagged(FittedArray buffer, long source, long tag, long ignore, long context) {
        return postReceive(requireNonNull(buffer), 0, UNKNOWN_LENGTH, source, tag, ignore, Flags.TAGGED, context);
    }

    @Override
    public final boolean cancel(long context) {
        return gate.call(() -> {
            EndpointDriver current = driver();
            Optional.ofNullable(hooked()).ifPresent(hooked -> hooked.cancelling(context));
            return current.cancel(context);
        });
    }

    /** Called inside the gate. */
    final boolean hasRoom(CompletionQueueHandle queue) {
        if (queue.hasRoom()) {
            return true;
        }
        incidents.notice(Incident.QUEUE_FULL, AddressVector.UNKNOWN, 1);
        return false;
    }

    final MemorySegment segmentOf(ByteBuffer buffer) {
        gate.enter();
        try {
            return views.viewOf(buffer);
        } finally {
            gate.exit();
        }
    }

    private boolean postReceive(
            Object buffer, long offset, long length, long source, long tag, long ignore, int posted, long context) {
        int flags = rules.forReceive(posted);
        long usedTag = (flags & Flags.TAGGED) != 0 ? tag : 0;
        long usedIgnore = (flags & Flags.TAGGED) != 0 ? ignore : 0;
        gate.enter();
        try {
            EndpointDriver current = driver();
            if (length == UNKNOWN_LENGTH && !current.fitsArrays()) {
                throw new UnsupportedOperationException(
                        domain.offer().provider() + " cannot receive into a FittedArray");
            }
            if ((flags & Flags.PEEK) != 0) {
                domain.scheduler().poll();
            }
            long room = (flags & Flags.DISCARD) != 0 ? 0 : length;
            if (!hasRoom(receives)) {
                return false;
            }
            HookedPosts hooked = hooked();
            long marked = hooked == null
                    ? flags
                    : hooked.receiving(buffer, offset, room, source, usedTag, usedIgnore, flags, context);
            boolean accepted = false;
            try {
                accepted = current.receive(buffer, offset, room, source, usedTag, usedIgnore, marked, context);
                return accepted;
            } finally {
                if (hooked != null) {
                    hooked.returned(flags | Flags.RECEIVE, accepted);
                }
            }
        } finally {
            gate.exit();
        }
    }
}
