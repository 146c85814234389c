package dev.weft.ucx;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.api.Address;
import dev.weft.engine.system.SystemLibrary;
import dev.weft.spi.Closing;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashSet;
import java.util.SequencedSet;

/** A {@code ucp_worker_h} with a context of its own, so that it shares nothing with other threads. */
final class Worker implements Closeable {
    /** The number of the active message that every frame travels in. */
    static final int HANDLER = 0x57;

    private static final int MOST_REMEMBERED = 256;

    /** From its endpoint's close until its own. */
    boolean closing;

    /** A call that reaches one of these in its last moment would get neither an answer nor an error. */
    private final SequencedSet<Address> closingPeers = new LinkedHashSet<>();

    private final Inbox inbox = new Inbox();
    private final UcpContext context;
    private long handle;

    private Worker(UcpContext context) {
        this.context = context;
    }

    /** Call it inside {@link SystemLibrary#guarded}. */
    static Worker open() {
        Worker worker = null;
        try {
            worker = new Worker(UcpContext.open());
            worker.create();
            return worker;
        } catch (IOException e) {
            Closing.quietly(worker);
            throw UcxProvider.cannotOpen(e);
        }
    }

    @SuppressWarnings("restricted")
    byte[] address() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment results = arena.allocate(JAVA_LONG, 2);
            Ucp.check(Ucp.Function.WORKER_GET_ADDRESS, handle, results.address(), results.address() + Long.BYTES);
            long address = results.getAtIndex(JAVA_LONG, 0);
            byte[] copy = MemorySegment.ofAddress(address)
                    .reinterpret(results.getAtIndex(JAVA_LONG, 1))
                    .toArray(JAVA_BYTE);
            Ucp.call(Ucp.Function.WORKER_RELEASE_ADDRESS, handle, address);
            return copy;
        }
    }

    /** It becomes readable at the first event after {@link #arm}. */
    int descriptor() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(JAVA_INT);
            Ucp.check(Ucp.Function.WORKER_GET_EFD, handle, result.address());
            return result.get(JAVA_INT, 0);
        }
    }

    void avoid(Address closingPeer) {
        closingPeers.add(closingPeer);
        if (closingPeers.size() > MOST_REMEMBERED) {
            closingPeers.removeFirst();
        }
    }

    Channel connect(Address worker) throws IOException {
        if (closingPeers.contains(worker)) {
            throw new IOException("it has closed");
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment parameters = Ucp.structure(arena, Abi.ENDPOINT_FIELDS.value);
            MemorySegment address = arena.allocateFrom(JAVA_BYTE, UcxAddresses.bytesOf(worker));
            parameters.set(JAVA_LONG, Abi.ENDPOINT_ADDRESS.value, address.address());
            parameters.set(JAVA_INT, Abi.ENDPOINT_ERROR_MODE.value, Abi.REPORT_PEER_FAILURES.value);
            parameters.set(JAVA_LONG, Abi.ENDPOINT_CALLBACK.value, UcxFragment.ON_FAILURE);
            parameters.set(JAVA_LONG, Abi.ENDPOINT_ARGUMENT.value, inbox.address());
            MemorySegment result = arena.allocate(JAVA_LONG);
            Ucp.check(Ucp.Function.EP_CREATE, handle, parameters.address(), result.address());
            return new Channel(result.get(JAVA_LONG, 0));
        }
    }

    /** Lets UCX work, hands over what has arrived, and returns 0 if there was nothing to do. */
    int progress(Inbox.Reader reader) {
        int work = Ucp.progress(handle);
        return inbox.isEmpty() ? work : work + inbox.drain(reader);
    }

    boolean arm() {
        return Ucp.arm(handle);
    }

    @Override
    public void close() {
        if (handle != 0) {
            Ucp.call(Ucp.Function.WORKER_DESTROY, handle);
        }
        context.close();
        inbox.free();
    }

    private void create() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment parameters = Ucp.structure(arena, Abi.WORKER_FIELDS.value);
            parameters.set(JAVA_INT, Abi.WORKER_THREAD_MODE.value, Abi.SERIALIZED.value);
            MemorySegment result = arena.allocate(JAVA_LONG);
            Ucp.check(Ucp.Function.WORKER_CREATE, context.handle(), parameters.address(), result.address());
            handle = result.get(JAVA_LONG, 0);

            MemorySegment handler = Ucp.structure(arena, Abi.HANDLER_FIELDS.value);
            handler.set(JAVA_INT, Abi.HANDLER_ID.value, HANDLER);
            handler.set(JAVA_LONG, Abi.HANDLER_CALLBACK.value, UcxFragment.ON_MESSAGE);
            handler.set(JAVA_LONG, Abi.HANDLER_ARGUMENT.value, inbox.address());
            Ucp.check(Ucp.Function.WORKER_SET_AM_RECV_HANDLER, handle, handler.address());
        }
    }
}
