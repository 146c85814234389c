package dev.weft.rxd;

import dev.weft.api.FabricException;
import dev.weft.engine.Inbound;
import dev.weft.engine.Outbound;
import dev.weft.engine.Pool;
import dev.weft.engine.Slab;
import dev.weft.engine.Transfer;
import org.jspecify.annotations.Nullable;

/** The transfers of one link that wait for the peer to name them: for an answer, or for an announced message's fetch. */
final class Awaited {
    private static final class Slot {
        final int id;

        @Nullable
        Transfer transfer;

        long segment;

        Slot(int id) {
            this.id = id;
        }
    }

    private final Pool<Slot> slots = new Pool<>(Slot::new);

    boolean isEmpty() {
        return slots.inUse() == 0;
    }

    /** Returns the number by which the peer is to name it. */
    int add(Transfer transfer) {
        Slot slot = slots.take();
        slot.transfer = transfer;
        slot.segment = 0;
        return slot.id;
    }

    Outbound takeAnnounced(int id) {
        Slot slot = slots.find(id);
        if (slot == null || !(slot.transfer instanceof Outbound message)) {
            throw Wire.malformed("a fetch of " + id + ", which was not announced");
        }
        free(slot);
        return message;
    }

    void answer(int id, long segment, Slab bytes, int at, int length) {
        Slot slot = slots.find(id);
        if (slot == null || !(slot.transfer instanceof Inbound result)) {
            throw Wire.malformed("an answer to " + id + ", which was not asked");
        }
        Assembler.append(result, slot.segment++, segment, bytes, at, length);
        if (result.remaining() == 0) {
            free(slot);
            result.complete();
        }
    }

    void fail(int id, FabricException cause) {
        Slot slot = slots.get(id);
        Transfer transfer = slot.transfer;
        if (transfer != null) {
            free(slot);
            transfer.fail(cause);
        }
    }

    void abandon(FabricException cause) {
        for (int id = 0; id < slots.size(); id++) {
            fail(id, cause);
        }
    }

    private void free(Slot slot) {
        slot.transfer = null;
        slots.give(slot.id);
    }
}
