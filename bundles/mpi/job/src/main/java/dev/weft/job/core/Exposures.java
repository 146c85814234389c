package dev.weft.job.core;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.weft.api.AtomicArithmetic;
import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Flags;
import dev.weft.api.MemoryRegion;
import dev.weft.api.RegionOptions;
import dev.weft.job.Exposure;
import dev.weft.job.select.Feature;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The memory that a lane's peers can reach, and the answers to those that must reach it by messages. */
final class Exposures {
    private static final List<AtomicOperation> OPERATIONS = List.of(AtomicOperation.values());
    private static final List<AtomicType> TYPES = List.of(AtomicType.values());
    private static final int FETCHES = 1 << 16;

    /** Lanes may share a domain, so they share the keys too. */
    private static final AtomicLong KEYS = new AtomicLong();

    private final Lane lane;
    private final Map<Long, Exposed> byKey = new HashMap<>();
    private final MemorySegment before = MemorySegment.ofArray(new byte[Control.LONGEST_PAYLOAD]);

    /** One exposure. */
    final class Exposed implements Exposure {
        private final MemorySegment memory;
        private final int rights;
        private final @Nullable MemoryRegion region;
        private final long key;

        Exposed(MemorySegment memory, int rights, @Nullable MemoryRegion region) {
            this.memory = memory;
            this.rights = rights;
            this.region = region;
            key = region == null ? KEYS.incrementAndGet() : region.key();
        }

        @Override
        public long address() {
            return region == null ? 0 : region.address();
        }

        @Override
        public long key() {
            return key;
        }

        @Override
        public void close() {
            lane.lockedRun(() -> {
                if (byKey.remove(key, this) && region != null) {
                    region.close();
                }
            });
        }
    }

    Exposures(Lane lane) {
        this.lane = lane;
        Stream.of(Header.Kind.PUT, Header.Kind.GET, Header.Kind.ATOMIC)
                .forEach(kind -> lane.control.inbox.on(kind, this::serve));
    }

    @SuppressWarnings("EnumOrdinal") // these are libfabric's numbers
    static long code(AtomicOperation operation, AtomicType type, boolean fetches) {
        return operation.ordinal() | type.ordinal() << Byte.SIZE | (fetches ? FETCHES : 0);
    }

    Exposed open(MemorySegment memory, RegionOptions rights) {
        MemoryRegion region = null;
        if (lane.choice.has(Feature.RMA)) {
            RegionOptions options =
                    lane.choice.has(Feature.MR_PROV_KEY) ? rights : rights.withKey(KEYS.incrementAndGet());
            region = lane.domain.register(
                    memory, lane.choice.has(Feature.MR_VIRT_ADDRESS) ? options.withVirtualAddressing() : options);
        }
        Exposed exposed = new Exposed(memory, rights.rights(), region);
        byKey.put(exposed.key, exposed);
        return exposed;
    }

    private void serve(Header request, int process, MemorySegment payload, long offset, long length) {
        long fetched;
        try {
            fetched = perform(request, payload, offset, length);
        } catch (IndexOutOfBoundsException
                | IllegalStateException
                | IllegalArgumentException
                | WrongThreadException _) {
            fetched = -1; // the request makes no sense, or the memory's arena is closed
        }
        Header answer = lane.control.header.of(Header.Kind.ANSWER, fetched < 0 ? 1 : 0, request.data, request.ticket);
        lane.control.send(answer, process, before, 0, Math.max(0, fetched));
    }

    /** Returns how many bytes of {@link #before} are the answer, or -1 to refuse. */
    private long perform(Header request, MemorySegment payload, long offset, long length) {
        Exposed exposed = byKey.get(request.key);
        boolean reads = request.kind == Header.Kind.GET;
        if (exposed == null
                || (exposed.rights & (reads ? Flags.REMOTE_READ : Flags.REMOTE_WRITE)) == 0
                || (!reads && length < request.length)) {
            return -1;
        }
        long at = request.address - exposed.address();
        if (request.kind == Header.Kind.PUT) {
            MemorySegment.copy(payload, offset, exposed.memory, at, request.length);
            return 0;
        }
        MemorySegment.copy(exposed.memory, at, before, 0, request.length);
        if (reads) {
            return request.length;
        }
        AtomicOperation operation = OPERATIONS.get((int) request.bits & 0xFF);
        AtomicType type = TYPES.get((int) request.bits >> Byte.SIZE & 0xFF);
        for (long i = 0; operation != AtomicOperation.READ && i + type.size() <= request.length; i += type.size()) {
            long compared = operation.compares() ? element(payload, offset + request.length + i, type) : 0;
            store(
                    exposed.memory,
                    at + i,
                    type,
                    AtomicArithmetic.apply(
                            operation, type, element(before, i, type), element(payload, offset + i, type), compared));
        }
        return (request.bits & FETCHES) != 0 ? request.length : 0;
    }

    private static long element(MemorySegment memory, long at, AtomicType type) {
        return AtomicArithmetic.widen(
                type,
                switch (type.size()) {
                    case Byte.BYTES -> memory.get(JAVA_BYTE, at);
                    case Short.BYTES -> memory.get(JAVA_SHORT_UNALIGNED, at);
                    case Integer.BYTES -> memory.get(JAVA_INT_UNALIGNED, at);
                    default -> memory.get(JAVA_LONG_UNALIGNED, at);
                });
    }

    private static void store(MemorySegment memory, long at, AtomicType type, long value) {
        switch (type.size()) {
            case Byte.BYTES -> memory.set(JAVA_BYTE, at, (byte) value);
            case Short.BYTES -> memory.set(JAVA_SHORT_UNALIGNED, at, (short) value);
            case Integer.BYTES -> memory.set(JAVA_INT_UNALIGNED, at, (int) value);
            default -> memory.set(JAVA_LONG_UNALIGNED, at, value);
        }
    }
}
