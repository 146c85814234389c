package mpi;

import static java.util.Objects.requireNonNull;

import dev.weft.api.DomainMemory;
import dev.weft.api.FabricException;
import dev.weft.job.Messages;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Memory that the ranks of a communicator open to each other's one-sided operations. A target serves them while it is in
 * any MPI call that waits or tests. Every rank makes a window, and frees it, together with the others.
 */
public final class Win extends WinSyncCalls implements Freeable {
    public static final int WIN_NULL = 0;
    public static final int FLAVOR_PRIVATE = 0;
    public static final int FLAVOR_SHARED = 1;

    private static final Attributes.Keys KEYS = new Attributes.Keys();

    private final Attributes attributes = new Attributes(KEYS);

    /**
     * Opens the start of a buffer. The size and the unit of displacements are in its elements. The window ends with the buffer
     * at the latest, since programs give the same size on ranks that have no memory to offer.
     */
    public Win(Buffer base, int size, int dispUnit, @Nullable Info info, Comm comm) throws MPIException {
        core = comm.handled(parent ->
                new Window(parent, base, start(base, Math.min(size, base.capacity())), unit(base, dispUnit), info));
    }

    /**
     * Opens new, zeroed memory, which {@code getAttr(MPI.WIN_BASE)} gives as a {@link ByteBuffer}. It must not be used after
     * {@link #free}.
     *
     * @param base only says how large an element is
     */
    public Win(int size, int dispUnit, @Nullable Info info, Comm comm, Buffer base, int flavor) throws MPIException {
        core = comm.handled(parent -> {
            if (flavor != FLAVOR_PRIVATE && flavor != FLAVOR_SHARED) {
                throw new MPIException(
                        MPI.ERR_ARG, "flavor " + flavor + " is neither FLAVOR_PRIVATE nor FLAVOR_SHARED");
            }
            long bytes = bytes(base, size, Integer.MAX_VALUE - Long.BYTES), unit = unit(base, dispUnit);
            DomainMemory allocated = parent.session.job.allocate(Math.max(1, bytes));
            try {
                MemorySegment memory = allocated.segment().asSlice(0, bytes);
                Window window =
                        new Window(parent, memory.asByteBuffer().order(ByteOrder.nativeOrder()), memory, unit, info);
                window.atClose(allocated::close);
                return window;
            } catch (MPIException | RuntimeException e) {
                allocated.close();
                throw e;
            }
        });
    }

    /** Makes a dynamic window, which has no memory until {@link #attach}. Its displacements are in bytes. */
    public Win(@Nullable Info info, Comm comm) throws MPIException {
        core = comm.handled(parent -> new Window(parent, null, null, 1, info));
    }

    /** Opens so many elements of a buffer, at the lowest displacement that has room for them and is a multiple of 8. */
    public void attach(Buffer base, int size) throws MPIException {
        act(window -> attachments(window).attach(start(base, size)));
    }

    /** Where other ranks find an attached buffer. Open MPI's bindings have no such method. */
    public int getDisplacement(Buffer base) throws MPIException {
        return query(window -> attachments(window).displacementOf(Views.of(base)));
    }

    public void detach(Buffer base) throws MPIException {
        act(window -> attachments(window).detach(Views.of(base)));
    }

    public Group getGroup() throws MPIException {
        return new Group(open().comm.local.processes);
    }

    public void setErrhandler(Errhandler errhandler) throws MPIException {
        open().comm.errhandler = requireNonNull(errhandler, "errhandler");
    }

    public Errhandler getErrhandler() throws MPIException {
        return open().comm.errhandler;
    }

    public void callErrhandler(int errorCode) throws MPIException {
        getErrhandler().call(open().comm.session, errorCode);
    }

    public static int createKeyval() throws MPIException {
        return KEYS.create();
    }

    public static void freeKeyval(int keyval) throws MPIException {
        KEYS.free(keyval);
    }

    public void setAttr(int keyval, @Nullable Object value) throws MPIException {
        act(_ -> attributes.set(keyval, value));
    }

    /** {@code MPI.WIN_BASE} is the buffer, and {@code MPI.WIN_SIZE} and {@code MPI.WIN_DISP_UNIT} are in bytes. */
    public @Nullable Object getAttr(int keyval) throws MPIException {
        return this.<@Nullable Object>query(window -> switch (keyval) {
            case MPI.WIN_BASE -> window.base;
            case MPI.WIN_SIZE -> Math.toIntExact(window.bytes(window.comm.rank));
            case MPI.WIN_DISP_UNIT -> Math.toIntExact(window.unit(window.comm.rank));
            default -> attributes.get(keyval);
        });
    }

    public void deleteAttr(int keyval) throws MPIException {
        act(_ -> attributes.delete(keyval));
    }

    public Info getInfo() throws MPIException {
        return new Info(open().comm.hints());
    }

    public void setInfo(Info info) throws MPIException {
        open().addHints(Info.pairsOf(info));
    }

    public String getName() throws MPIException {
        return open().comm.name;
    }

    public void setName(String name) throws MPIException {
        open().comm.name = name;
    }

    /** Waits until no rank has anything under way. */
    @Override
    public void free() throws MPIException {
        act(window -> {
            window.epochs.checkClosed();
            FabricException failure = window.flush(Messages.ANY);
            window.barrier();
            core = null;
            window.close();
            report(failure);
        });
    }

    private static Attachments attachments(Window window) throws MPIException {
        if (window.attachments == null) {
            throw new MPIException(MPI.ERR_WIN, "the window is not dynamic");
        }
        return window.attachments;
    }

    private static MemorySegment start(Buffer base, int size) throws MPIException {
        MemorySegment whole = Views.of(base);
        if (whole.isReadOnly()) {
            throw new MPIException(MPI.ERR_BUFFER, "a window's buffer must not be read-only");
        }
        return whole.asSlice(0, bytes(base, size, whole.byteSize()));
    }

    private static long bytes(Buffer base, int size, long most) throws MPIException {
        if (size < 0 || size * elementSize(base) > most) {
            throw new MPIException(MPI.ERR_SIZE, "size " + size + " is not from 0 to " + most / elementSize(base));
        }
        return size * elementSize(base);
    }

    private static long unit(Buffer base, int dispUnit) throws MPIException {
        if (dispUnit < 1 || dispUnit * elementSize(base) > Integer.MAX_VALUE) {
            throw new MPIException(
                    MPI.ERR_DISP, "the unit of displacements, " + dispUnit + ", is not from 1 element to 2 GiB");
        }
        return dispUnit * elementSize(base);
    }

    private static long elementSize(@Nullable Buffer base) {
        return switch (base) {
            case CharBuffer _, ShortBuffer _ -> Short.BYTES;
            case IntBuffer _, FloatBuffer _ -> Integer.BYTES;
            case LongBuffer _, DoubleBuffer _ -> Long.BYTES;
            case null, default -> 1;
        };
    }
}
