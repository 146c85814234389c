package dev.weft.engine.domain;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.BufferList;
import dev.weft.api.Capability;
import dev.weft.api.Endpoint;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.api.Limit;
import dev.weft.api.Subscription;
import dev.weft.spi.EndpointDriver;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The endpoint that a program holds. It adds reads, writes and atomics, and what concerns groups and connections. */
final class EndpointHandle extends MessagingHandle implements Endpoint {
    private final @Nullable ConnectionEvents connection;

    EndpointHandle(
            DomainHandle domain,
            Supply.Binding binding,
            EndpointDriver driver,
            Attachments attachments,
            @Nullable ConnectionEvents connection) {
        super(domain, binding, driver, attachments);
        this.connection = connection;
    }

    @Override
    public Subscription join(Address group) {
        CallRules.require(domain.offer(), Capability.MULTICAST);
        Address canonical = domain.canonical(group);
        gate.visit(() -> driver().setMembership(canonical, true));
        AtomicBoolean member = new AtomicBoolean(true);
        return () -> gate.visit(() -> {
            if (member.getAndSet(false) && binding() != null) {
                driver().setMembership(canonical, false);
            }
        });
    }

    @Override
    public void shutdown() {
        if (connection == null) {
            throw new UnsupportedOperationException("only a connected endpoint can be shut down");
        }
        close();
    }

    @Override
    void ended(FabricException cause) {
        if (connection != null && cause.code() != ErrorCode.CANCELLED) {
            connection.ended(cause, new byte[0]);
        }
    }

    @Override
    public boolean write(
            MemorySegment buffer,
            long offset,
            long length,
            long peer,
            long address,
            long key,
            long data,
            int flags,
            long context) {
        BufferRules.check(buffer, offset, length, isKept(flags));
        return postAccess(buffer, offset, length, peer, address, key, data, rules.forWrite(flags, length), context);
    }

    @Override
    public boolean write(
            byte[] buffer,
            int offset,
            int length,
            long peer,
            long address,
            long key,
            long data,
            int flags,
            long context) {
        BufferRules.checkRange(offset, length, buffer.length);
        return postAccess(buffer, offset, length, peer, address, key, data, rules.forWrite(flags, length), context);
    }

    @Override
    public boolean write(
            ByteBuffer buffer,
            int offset,
            int length,
            long peer,
            long address,
            long key,
            long data,
            int flags,
            long context) {
        BufferRules.checkRange(offset, length, buffer.capacity());
        return buffer.hasArray()
                ? write(buffer.array(), buffer.arrayOffset() + offset, length, peer, address, key, data, flags, context)
                : write(segmentOf(buffer), offset, length, peer, address, key, data, flags, context);
    }

    @Override
    public boolean write(BufferList pieces, long peer, long address, long key, long data, int flags, long context) {
        rules.checkPieces(pieces, Limit.TRANSMIT_VECTORS);
        long length = BufferRules.check(pieces, false, isKept(flags));
        return postAccess(pieces, 0, length, peer, address, key, data, rules.forWrite(flags, length), context);
    }

    @Override
    public boolean read(
            MemorySegment buffer,
            long offset,
            long length,
            long peer,
            long address,
            long key,
            int flags,
            long context) {
        BufferRules.checkWritable(buffer, offset, length, sharesBuffers);
        return postAccess(buffer, offset, length, peer, address, key, 0, rules.forRead(flags, length), context);
    }

    @Override
    public boolean read(
            byte[] buffer, int offset, int length, long peer, long address, long key, int flags, long context) {
        BufferRules.checkRange(offset, length, buffer.length);
        return postAccess(buffer, offset, length, peer, address, key, 0, rules.forRead(flags, length), context);
    }

    @Override
    public boolean read(
            ByteBuffer buffer, int offset, int length, long peer, long address, long key, int flags, long context) {
        BufferRules.checkRange(offset, length, buffer.capacity());
        return buffer.hasArray()
                ? read(buffer.array(), buffer.arrayOffset() + offset, length, peer, address, key, flags, context)
                : read(segmentOf(buffer), offset, length, peer, address, key, flags, context);
    }

    @Override
    public boolean read(BufferList pieces, long peer, long address, long key, int flags, long context) {
        rules.checkPieces(pieces, Limit.TRANSMIT_VECTORS);
        long length = BufferRules.check(pieces, true, sharesBuffers);
        return postAccess(pieces, 0, length, peer, address, key, 0, rules.forRead(flags, length), context);
    }

    @Override
    public boolean atomic(
            AtomicOperation operation,
            AtomicType type,
            int count,
            MemorySegment operands,
            long operandOffset,
            long peer,
            long address,
            long key,
            int flags,
            long context) {
        return postAtomic(
                operation, type, count, operands, operandOffset, null, 0, null, 0, peer, address, key, flags, context);
    }

    @Override
    public boolean fetchAtomic(
            AtomicOperation operation,
            AtomicType type,
            int count,
            MemorySegment operands,
            long operandOffset,
            MemorySegment results,
            long resultOffset,
            long peer,
            long address,
            long key,
            int flags,
            long context) {
        return postAtomic(
                operation,
                type,
                count,
                operands,
                operandOffset,
                null,
                0,
                requireNonNull(results),
                resultOffset,
                peer,
                address,
                key,
                flags,
                context);
    }

    @Override
    public boolean compareAtomic(
            AtomicOperation operation,
            AtomicType type,
            int count,
            MemorySegment operands,
            long operandOffset,
            MemorySegment compared,
            long comparedOffset,
            MemorySegment results,
            long resultOffset,
            long peer,
            long address,
            long key,
            int flags,
            long context) {
        return postAtomic(
                operation,
                type,
                count,
                operands,
                operandOffset,
                requireNonNull(compared),
                comparedOffset,
                requireNonNull(results),
                resultOffset,
                peer,
                address,
                key,
                flags,
                context);
    }

    private boolean postAccess(
            Object buffer,
            long offset,
            long length,
            long peer,
            long address,
            long key,
            long data,
            int flags,
            long context) {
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
                    : hooked.accessing(buffer, offset, length, peer, address, usedData, flags, context);
            boolean accepted = false;
            try {
                accepted = current.access(buffer, offset, length, peer, address, key, usedData, marked, context);
                return accepted;
            } finally {
                if (hooked != null) {
                    hooked.returned(flags, accepted);
                }
            }
        } finally {
            gate.exit();
        }
    }

    private boolean postAtomic(
            AtomicOperation operation,
            AtomicType type,
            int count,
            MemorySegment operands,
            long operandOffset,
            @Nullable MemorySegment compared,
            long comparedOffset,
            @Nullable MemorySegment results,
            long resultOffset,
            long peer,
            long address,
            long key,
            int posted,
            long context) {
        long length = (long) count * type.size();
        int flags = rules.forAtomic(posted, length, results != null);
        boolean reads = operation == AtomicOperation.READ;
        if (operation.compares() != (compared != null) || (reads && results == null) || !operation.suits(type)) {
            throw new IllegalArgumentException(
                    operation + (operation.suits(type) ? " is not for this call" : " is not for " + type));
        }
        BufferRules.check(operands, operandOffset, reads ? 0 : length, false);
        if (compared != null) {
            BufferRules.check(compared, comparedOffset, length, false);
        }
        if (results != null) {
            BufferRules.checkWritable(results, resultOffset, length, sharesBuffers);
        }
        gate.enter();
        try {
            EndpointDriver current = driver();
            if (!hasRoom(sends)) {
                return false;
            }
            HookedPosts hooked = hooked();
            MemorySegment buffer = results != null ? results : operands;
            long offset = results != null ? resultOffset : operandOffset;
            long marked = hooked == null
                    ? flags
                    : hooked.updating(operation, type, buffer, offset, length, peer, address, flags, context);
            boolean accepted = false;
            try {
                accepted = current.atomic(
                        operation,
                        type,
                        (int) length,
                        operands,
                        operandOffset,
                        compared,
                        comparedOffset,
                        results,
                        resultOffset,
                        peer,
                        address,
                        key,
                        marked,
                        context);
                return accepted;
            } finally {
                if (hooked != null) {
                    hooked.returned(flags, accepted);
                }
            }
        } finally {
            gate.exit();
        }
    }
}
