package dev.weft.libfabric;

import static java.lang.foreign.ValueLayout.ADDRESS;

import dev.weft.spi.Threads;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Keeps a program's memory from being freed while the library may touch it. A reference does that for memory that the
 * collector frees. An arena is kept open only by a call that takes its segment, so a thread stays in one.
 */
final class Hold {
    private static final Set<Class<?>> NEVER_CLOSED = Set.copyOf(List.of(
            Arena.ofAuto().scope().getClass(),
            Arena.global().scope().getClass(),
            MemorySegment.ofBuffer(ByteBuffer.allocateDirect(0)).scope().getClass()));
    private static final FunctionDescriptor SIGNATURE = FunctionDescriptor.ofVoid(ADDRESS);

    private final MemorySegment memory;
    private final CompletableFuture<Boolean> held = new CompletableFuture<>();
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();
    private final CompletableFuture<Boolean> left = new CompletableFuture<>();

    Hold(MemorySegment memory) {
        this.memory = memory;
        Thread holder = Threads.named("weft-region").newThread(this::stayInCall);
        if (!memory.isNative() || memory.isMapped() || !memory.isAccessibleBy(holder)) {
            throw new IllegalArgumentException("libfabric cannot safely reach memory that is on the heap, confined to a"
                    + " thread or mapped from a file; use Domain.allocate, Arena.ofShared or Arena.ofAuto");
        } else if (lastsWhileReachable(memory)) {
            left.complete(true);
            return;
        }
        holder.start();
        if (!held.join()) {
            throw new IllegalStateException("the buffer's arena is closed");
        }
    }

    /** Whether this is native memory that nothing can take away while it is referred to. */
    static boolean lastsWhileReachable(MemorySegment memory) {
        return memory.isNative()
                && !memory.isMapped()
                && NEVER_CLOSED.contains(memory.scope().getClass());
    }

    /** The arena can be closed when this returns. */
    void release() {
        released.complete(true);
        left.join();
    }

    @SuppressWarnings("restricted")
    private void stayInCall() {
        try (Arena arena = Arena.ofConfined()) {
            Linker linker = Linker.nativeLinker();
            MethodHandle stay = MethodHandles.lookup().bind(this, "stay", MethodType.methodType(void.class));
            MemorySegment stub = linker.upcallStub(stay, FunctionDescriptor.ofVoid(), arena);
            linker.downcallHandle(SIGNATURE).invokeExact(stub, memory);
        } catch (Throwable _) {
            held.complete(false);
        } finally {
            left.complete(true);
        }
    }

    @SuppressWarnings("UnusedMethod") // the upcall's target
    private void stay() {
        held.complete(true);
        released.join();
    }
}
