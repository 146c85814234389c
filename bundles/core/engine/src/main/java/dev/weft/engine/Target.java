package dev.weft.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.api.AddressVector;
import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Capability;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.spi.AddressTable;
import dev.weft.spi.CompletionSink;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.Region;
import dev.weft.spi.Regions;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Serves the reads, writes and atomics that peers ask of one endpoint. Each call first checks every key, right and range,
 * and throws {@link FabricException} with {@link ErrorCode#ACCESS} before it touches any memory.
 */
public final class Target {
    private final Regions regions;
    private final AddressTable addresses;
    private final CompletionSink completions;
    private final Runnable onRefusal;
    private final int allowed;
    private final ArrayDeque<Write> idleWrites = new ArrayDeque<>();
    private final ArrayDeque<Read> idleReads = new ArrayDeque<>();
    private final Span atomicSpan = new Span();

    /** @param onRefusal sees to it that the transport is resumed when the queue has room again */
    Target(EndpointContext context, Runnable onRefusal) {
        this.onRefusal = onRefusal;
        regions = context.regions();
        addresses = context.addresses();
        completions = context.receives();
        Set<Capability> capabilities = context.offer().capabilities();
        allowed = (capabilities.contains(Capability.REMOTE_READ) ? Flags.REMOTE_READ : 0)
                | (capabilities.contains(Capability.REMOTE_WRITE) ? Flags.REMOTE_WRITE : 0);
    }

    /**
     * Whether a request with these flags can be served now. If not, the transport holds it back as it does a message
     * that the sink refuses.
     */
    public boolean hasRoomFor(int flags) {
        boolean room = (flags & Flags.DATA) == 0 || completions.hasRoom();
        if (!room) {
            onRefusal.run();
        }
        return room;
    }

    /** Where the bytes of a write go. With {@link Flags#DATA}, completing it adds a completion. */
    public Write write(Peer source, Ranges ranges, int flags, long data) {
        Write write = idleWrites.isEmpty() ? new Write() : idleWrites.peek();
        resolve(source, ranges, Flags.REMOTE_WRITE, write.span);
        idleWrites.poll();
        write.begin(source, ranges.total(), flags, data);
        return write;
    }

    /** The bytes that answer a read. They are read as they are sent, so later writes must wait for that to keep order. */
    public Outbound read(Peer source, Ranges ranges) {
        Read read = idleReads.isEmpty() ? new Read() : idleReads.peek();
        resolve(source, ranges, Flags.REMOTE_READ, read.span);
        idleReads.poll();
        read.begin(source, ranges.total());
        return read;
    }

    /**
     * Applies an atomic, now.
     *
     * @param operands holds, from {@code at}, as many bytes as the ranges unless the operation only reads, and as many
     *     again if it compares
     * @param results where the earlier values go, or null
     */
    public void atomic(
            Peer source,
            Ranges ranges,
            AtomicOperation operation,
            AtomicType type,
            MemorySegment operands,
            long at,
            @Nullable MemorySegment results,
            long resultsAt,
            int flags,
            long data) {
        resolve(source, ranges, Atomics.rightsFor(operation, results != null), atomicSpan);
        long total = ranges.total();
        try {
            for (long done = 0; done < total; done += atomicSpan.contiguous(done)) {
                if (!operation.suits(type)
                        || !Atomics.fits(
                                atomicSpan.buffer(done), atomicSpan.offset(done), atomicSpan.contiguous(done), type)) {
                    throw denied(operation + " cannot be done on " + type + " there; is the address aligned?");
                }
            }
            for (long done = 0; done < total; done += atomicSpan.contiguous(done)) {
                Atomics.apply(
                        operation,
                        type,
                        (MemorySegment) atomicSpan.buffer(done),
                        atomicSpan.offset(done),
                        atomicSpan.contiguous(done),
                        operands,
                        at + done,
                        operands,
                        at + total + done,
                        results,
                        resultsAt + done);
            }
        } catch (IllegalStateException | WrongThreadException | InternalError e) {
            throw denied("the region's memory is unusable: " + e.getMessage());
        } finally {
            atomicSpan.clear();
        }
        report(
                source,
                Flags.ATOMIC | (results != null ? Flags.REMOTE_READ : Flags.REMOTE_WRITE) | (flags & Flags.DATA),
                total,
                data);
    }

    /** The region with this key, if this peer may be left to reach it by itself, unseen. */
    public @Nullable Region lendable(Peer source, long key) {
        return completions.countsRemoteAccess() || allowed != (Flags.REMOTE_READ | Flags.REMOTE_WRITE)
                ? null
                : find(source, key);
    }

    private @Nullable Region find(Peer source, long key) {
        Region region = regions.find(key);
        return region != null
                        && (region.hasSecretKey() || addresses.numberOf(source.address()) != AddressVector.UNKNOWN)
                ? region
                : null;
    }

    private void resolve(Peer source, Ranges ranges, int rights, Span span) {
        span.clear();
        if (ranges.count == 0) {
            throw denied("the request names no region");
        }
        for (int i = 0; i < ranges.count; i++) {
            Region region = find(source, ranges.keys[i]);
            if (region == null) {
                throw denied("no region has the key, or it is a picked key and the peer is not in the address vector");
            }
            long offset = ranges.addresses[i] - region.address();
            if ((region.rights() & (region.isExposed() ? rights : allowed & rights)) != rights) {
                throw denied("the region does not give that right");
            } else if (offset < 0 || offset > region.length() - ranges.lengths[i]) {
                throw denied("the range is not within the region");
            }
            span.add(region, offset, ranges.lengths[i]);
        }
    }

    private void report(Peer source, int flags, long length, long data) {
        if ((flags & Flags.DATA) != 0) {
            long number = addresses.numberOf(source.address());
            completions.add(
                    0,
                    flags,
                    length,
                    0,
                    data,
                    number,
                    0,
                    length,
                    number == AddressVector.UNKNOWN ? source.address() : null,
                    null);
        } else if (completions.countsRemoteAccess()) {
            completions.add(0, flags | CompletionSink.QUIET, length, 0, 0, AddressVector.UNKNOWN);
        }
    }

    private static FabricException denied(String reason) {
        return new FabricException(ErrorCode.ACCESS, reason);
    }

    /** A peer's write, on its way into regions. */
    public final class Write extends Inbound {
        private final Span span = new Span();
        private @Nullable Peer source;
        private @Nullable FabricException failure;
        private int flags;
        private long data;

        private Write() {}

        private void begin(Peer source, long length, int flags, long data) {
            this.source = source;
            this.flags = flags & Flags.DATA;
            this.data = data;
            failure = null;
            start(length);
        }

        /** Why not all has been written, as when a region was closed meanwhile. Ask before completing it. */
        public @Nullable FabricException failure() {
            return failure;
        }

        @Override
        public @Nullable Object buffer() {
            return failure == null ? span.buffer(position()) : null;
        }

        @Override
        public long offset() {
            return span.offset(position());
        }

        @Override
        public long contiguous() {
            return span.contiguous(position());
        }

        @Override
        public boolean isRevocable() {
            return true;
        }

        @Override
        public void spoil(FabricException cause) {
            failure = denied("the region was closed during the write");
        }

        @Override
        public void complete() {
            if (failure == null) {
                report(requireNonNull(source), Flags.REMOTE_WRITE | flags, length(), data);
            }
            release();
        }

        @Override
        public void fail(FabricException cause) {
            release();
        }

        private void release() {
            source = null;
            span.clear();
            idleWrites.push(this);
        }
    }

    private final class Read extends Outbound {
        private final Span span = new Span();
        private @Nullable Peer source;

        void begin(Peer source, long length) {
            this.source = source;
            start(Flags.NONE, 0, 0, length);
        }

        @Override
        public Object buffer() {
            return span.buffer(position());
        }

        @Override
        public long offset() {
            return span.offset(position());
        }

        @Override
        public long contiguous() {
            return span.contiguous(position());
        }

        @Override
        public void complete() {
            if (!span.isExposed()) {
                report(requireNonNull(source), Flags.REMOTE_READ, length(), 0);
            }
            release();
        }

        @Override
        public void fail(FabricException cause) {
            release();
        }

        private void release() {
            source = null;
            span.clear();
            idleReads.push(this);
        }
    }
}
