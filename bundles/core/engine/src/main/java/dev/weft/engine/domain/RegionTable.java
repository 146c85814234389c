package dev.weft.engine.domain;

import static java.util.Objects.requireNonNull;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.files.Claim;
import dev.weft.spi.Region;
import dev.weft.spi.Regions;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A domain's regions by key, in open addressing so that a peer's access allocates nothing. Used inside the gate. */
final class RegionTable implements Regions {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private @Nullable Entry[] slots = new Entry[16];
    private int count;

    @Override
    public @Nullable Region find(long key) {
        return slots[slotOf(key)];
    }

    @Override
    public Region expose(Object buffer, long offset, long length, int rights) {
        Entry region = (Entry) add(buffer, offset, length, 0, rights, OptionalLong.empty());
        region.exposed = true;
        return region;
    }

    Region add(Object buffer, long offset, long length, long address, int rights, OptionalLong picked) {
        long key = picked.orElseGet(Claim::randomNumber);
        if (find(key) != null) {
            throw new FabricException(ErrorCode.KEY_IN_USE, "another region has the key " + key);
        }
        if (++count > slots.length / 2) {
            List<Entry> all = entries();
            slots = new Entry[2 * slots.length];
            all.forEach(this::place);
        }
        Entry region = new Entry(buffer, offset, length, address, rights, key, picked.isEmpty());
        place(region);
        return region;
    }

    /** Closes those in memory that is about to be freed. */
    void closeWithin(MemorySegment.Scope scope) {
        entries().stream()
                .filter(region -> region.buffer instanceof MemorySegment memory
                        && memory.scope().equals(scope))
                .forEach(Region::close);
    }

    void closeAll() {
        entries().forEach(Region::close);
    }

    private List<Entry> entries() {
        return Stream.of(slots).filter(Objects::nonNull).toList();
    }

    private void place(Entry region) {
        slots[slotOf(region.key)] = region;
    }

    /** Where the key is, or would go. */
    private int slotOf(long key) {
        int slot = (int) ((key * GOLDEN_RATIO) >>> (Long.SIZE - Integer.numberOfTrailingZeros(slots.length)));
        for (Entry region = slots[slot]; region != null && region.key != key; region = slots[slot]) {
            slot = after(slot);
        }
        return slot;
    }

    private void remove(Entry region) {
        int slot = slotOf(region.key);
        slots[slot] = null;
        count--;
        for (slot = after(slot); slots[slot] != null; slot = after(slot)) {
            Entry displaced = requireNonNull(slots[slot]);
            slots[slot] = null;
            place(displaced);
        }
    }

    private int after(int slot) {
        return (slot + 1) & (slots.length - 1);
    }

    private static final class Closed {
        static final MemorySegment MEMORY = make();

        @SuppressWarnings("restricted")
        private static MemorySegment make() {
            try (Arena arena = Arena.ofShared()) {
                return MemorySegment.NULL.reinterpret(Long.MAX_VALUE, arena, null);
            }
        }
    }

    private final class Entry implements Region {
        private final long offset;
        private final long length;
        private final long address;
        private final int rights;
        private final long key;
        private final boolean secret;
        private final List<Runnable> closeActions = new ArrayList<>();
        private @Nullable Object buffer;
        private boolean exposed;

        Entry(Object buffer, long offset, long length, long address, int rights, long key, boolean secret) {
            this.buffer = buffer;
            this.offset = offset;
            this.length = length;
            this.address = address;
            this.rights = rights;
            this.key = key;
            this.secret = secret;
        }

        @Override
        public long key() {
            return key;
        }

        @Override
        public long address() {
            return address;
        }

        @Override
        public Object buffer() {
            return buffer == null ? Closed.MEMORY : buffer;
        }

        @Override
        public long offset() {
            return offset;
        }

        @Override
        public long length() {
            return length;
        }

        @Override
        public int rights() {
            return rights;
        }

        @Override
        public boolean hasSecretKey() {
            return secret;
        }

        @Override
        public boolean isExposed() {
            return exposed;
        }

        @Override
        public void onClose(Runnable action) {
            closeActions.add(action);
        }

        @Override
        public void takeBack(Runnable action) {
            closeActions.remove(action);
        }

        @Override
        public void close() {
            if (buffer != null) {
                buffer = null;
                remove(this);
                while (!closeActions.isEmpty()) {
                    closeActions.removeLast().run();
                }
            }
        }
    }
}
