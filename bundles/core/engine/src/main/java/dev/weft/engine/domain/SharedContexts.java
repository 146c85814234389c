package dev.weft.engine.domain;

import dev.weft.api.BufferList;
import dev.weft.api.FittedArray;
import dev.weft.api.SharedReceiveContext;
import dev.weft.api.SharedTransmitContext;
import dev.weft.engine.SharedReceives;
import dev.weft.engine.SharedTransmits;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** The handles of the contexts that endpoints share. */
final class SharedContexts {
    private SharedContexts() {}

    record Transmit(DomainHandle domain, SharedTransmits places) implements SharedTransmitContext {
        @Override
        public void close() {
            domain.gate().visit(() -> domain.release(this, "shared transmit context"));
        }
    }

    record Receive(ReceivingHandle slot, SharedReceives driver, AddressVectorHandle peers)
            implements SharedReceiveContext {
        @Override
        public boolean receive(
                MemorySegment buffer,
                long offset,
                long length,
                long source,
                long tag,
                long ignore,
                int flags,
                long context) {
            return slot.receive(buffer, offset, length, source, tag, ignore, flags, context);
        }

        @Override
        public boolean receive(
                ByteBuffer buffer,
                int offset,
                int length,
                long source,
                long tag,
                long ignore,
                int flags,
                long context) {
            return slot.receive(buffer, offset, length, source, tag, ignore, flags, context);
        }

        @Override
        public boolean receive(
                byte[] buffer, int offset, int length, long source, long tag, long ignore, int flags, long context) {
            return slot.receive(buffer, offset, length, source, tag, ignore, flags, context);
        }

        @Override
        public boolean receive(BufferList pieces, long source, long tag, long ignore, int flags, long context) {
            return slot.receive(pieces, source, tag, ignore, flags, context);
        }

        @Override
        public boolean receiveTagged(FittedArray buffer, long source, long tag, long ignore, long context) {
            return slot.receiveTagged(buffer, source, tag, ignore, context);
        }

        @Override
        public boolean cancel(long context) {
            return slot.cancel(context);
        }

        @Override
        public void close() {
            slot.gate.visit(() -> slot.domain.release(this, "shared receive context"));
            slot.close();
        }
    }
}
