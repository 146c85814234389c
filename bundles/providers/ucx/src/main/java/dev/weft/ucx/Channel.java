package dev.weft.ucx;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.weft.engine.Slab;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * A {@code ucp_ep_h}, and the one frame that is on its way into it. UCX may read that frame after the call, so it is
 * Weft's own memory, and this object must be kept until it {@linkplain #isReady is ready} after its close.
 */
final class Channel {
    private static final int IN_PROGRESS = Abi.IN_PROGRESS.value;

    private static final MemorySegment PARAMETERS = Arena.ofAuto().allocate(4L * Abi.STRUCTURE_BYTES, Long.BYTES);
    private static final long PLAIN = parameters(0, 0, 0);
    private static final long EAGER =
            parameters(1, Abi.REQUEST_HAS_FLAGS.value | Abi.REQUEST_IS_ON_HOST.value, Abi.SEND_EAGERLY.value);
    private static final long AT_ONCE =
            parameters(2, Abi.REQUEST_AT_ONCE_OR_NEVER.value | Abi.REQUEST_IS_ON_HOST.value, 0);
    private static final long BY_FORCE = parameters(3, Abi.REQUEST_HAS_FLAGS.value, Abi.CLOSE_BY_FORCE.value);

    final Slab frame = new Slab(Arena.ofAuto().allocate(Frame.LONGEST, 64));
    final long endpoint;

    private final long frameAddress = frame.segment().address();
    private long request;
    private int failure;

    Channel(long endpoint) {
        this.endpoint = endpoint;
    }

    /** Sends the frame if UCX can do that within the call, which it can only for a short one. */
    boolean trySend(int length) {
        return Ucp.send(endpoint, Worker.HANDLER, frameAddress, length, AT_ONCE) == 0;
    }

    /** Sends the frame, and returns whether it has left already. */
    boolean send(int length) {
        track(Ucp.send(endpoint, Worker.HANDLER, frameAddress, length, EAGER));
        return request == 0 && failure == 0;
    }

    void send(byte[] bytes) {
        frame.write(0, bytes, 0, bytes.length);
        send(bytes.length);
    }

    /** Whether the last send, flush or close has ended, well or not. */
    boolean isReady() {
        if (request == 0) {
            return true;
        }
        int status = Ucp.statusOf(request);
        if (status == IN_PROGRESS) {
            return false;
        }
        Ucp.free(request);
        request = 0;
        fail(status);
        return true;
    }

    /** UCX's status for the first thing that went wrong, or 0. */
    int failure() {
        return failure;
    }

    void fail(int status) {
        failure = failure == 0 ? status : failure;
    }

    void flush() {
        track(Ucp.call(Ucp.Function.EP_FLUSH_NBX, endpoint, PLAIN));
    }

    /** Ends what is under way, too. */
    void close() {
        if (request != 0) {
            Ucp.free(request);
            request = 0;
        }
        track(Ucp.call(Ucp.Function.EP_CLOSE_NBX, endpoint, BY_FORCE));
    }

    private void track(long result) {
        if (Ucp.isError(result)) {
            fail((int) result);
        } else {
            request = result;
        }
    }

    private static long parameters(int index, int fields, int flags) {
        MemorySegment parameters = PARAMETERS.asSlice((long) index * Abi.STRUCTURE_BYTES);
        parameters.set(JAVA_INT, 0, fields);
        parameters.set(JAVA_INT, Abi.REQUEST_FLAGS.value, flags);
        return parameters.address();
    }
}
