package dev.weft.rxm;

import dev.weft.engine.Outbound;
import dev.weft.engine.Transfer;
import dev.weft.spi.Buffers;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A header and its payload, on their way out or set aside. */
final class Packet implements Outbound.Target {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    final byte[] bytes;

    /** With the header. */
    int length;

    /** What ends when the core is done with this packet. */
    @Nullable
    Transfer owner;

    /** The completion level to ask of the core. */
    int level;

    Packet(int capacity) {
        bytes = new byte[Header.SIZE + capacity];
    }

    void set(int at, long value) {
        WORD.set(bytes, at, value);
    }

    @Override
    public void write(int at, Object from, long fromOffset, int length) {
        Buffers.copy(from, fromOffset, bytes, at, length);
    }
}
