package dev.weft.job.launch;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;

/** An inherited socket, which the JDK cannot open by its number. It takes direct buffers. */
final class Descriptor implements ByteChannel {
    private static final int EINTR = 4;
    private static final Linker LINKER = Linker.nativeLinker();

    @SuppressWarnings("restricted")
    private static final MethodHandle TRANSFER = LINKER.downcallHandle(
            FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG), Linker.Option.captureCallState("errno"));

    private final int number;

    Descriptor(int number) {
        this.number = number;
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        int count = call("read", into);
        return count == 0 ? -1 : count;
    }

    @Override
    public int write(ByteBuffer from) throws IOException {
        return call("write", from);
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    /** The launcher takes the descriptor's end for that of the process. */
    @Override
    public void close() {}

    private int call(String function, ByteBuffer buffer) throws IOException {
        MemorySegment state = Arena.ofAuto().allocate(Linker.Option.captureStateLayout());
        while (true) {
            int count =
                    (int) invoke(LINKER.defaultLookup().findOrThrow(function), state, MemorySegment.ofBuffer(buffer));
            if (count >= 0) {
                buffer.position(buffer.position() + count);
                return count;
            }
            int errno = state.get(JAVA_INT, 0);
            if (errno != EINTR) {
                throw new IOException("cannot " + function + " PMI_FD " + number + ": errno " + errno);
            }
        }
    }

    private long invoke(MemorySegment function, MemorySegment state, MemorySegment bytes) {
        try {
            return (long) TRANSFER.invokeExact(function, state, number, bytes, bytes.byteSize());
        } catch (Throwable thrown) {
            throw new AssertionError(thrown);
        }
    }
}
