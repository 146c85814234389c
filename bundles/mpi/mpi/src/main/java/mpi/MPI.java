package mpi;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The start and end of MPI in a process, and the predefined objects.
 *
 * {@snippet :
 * MPI.Init(args);
 * int[] total = {MPI.COMM_WORLD.getRank()};
 * MPI.COMM_WORLD.allReduce(total, 1, MPI.INT, MPI.SUM);
 * MPI.Finalize();
 * }
 */
public final class MPI extends BufferFactories {
    public static final Intracomm COMM_WORLD = new Intracomm(null), COMM_SELF = new Intracomm(null);

    public static final Datatype DATATYPE_NULL = Datatype.nullHandle();
    public static final Datatype BYTE = Datatype.primitive(Basic.BYTE, Basic.BYTE);
    public static final Datatype CHAR = Datatype.primitive(Basic.CHAR, Basic.CHAR);
    public static final Datatype SHORT = Datatype.primitive(Basic.SHORT, Basic.SHORT);
    public static final Datatype BOOLEAN = Datatype.primitive(Basic.BOOLEAN, Basic.BOOLEAN);
    public static final Datatype INT = Datatype.primitive(Basic.INT, Basic.INT);
    public static final Datatype LONG = Datatype.primitive(Basic.LONG, Basic.LONG);
    public static final Datatype FLOAT = Datatype.primitive(Basic.FLOAT, Basic.FLOAT);
    public static final Datatype DOUBLE = Datatype.primitive(Basic.DOUBLE, Basic.DOUBLE);
    public static final Datatype PACKED = Datatype.primitive(Basic.PACKED, Basic.BYTE);
    public static final Datatype FLOAT_COMPLEX = Datatype.primitive(Basic.FLOAT_COMPLEX, Basic.FLOAT);
    public static final Datatype DOUBLE_COMPLEX = Datatype.primitive(Basic.DOUBLE_COMPLEX, Basic.DOUBLE);
    public static final Datatype INT2 = Datatype.pair(Basic.INT2, INT, INT);
    public static final Datatype SHORT_INT = Datatype.pair(Basic.SHORT_INT, SHORT, INT);
    public static final Datatype LONG_INT = Datatype.pair(Basic.LONG_INT, LONG, INT);
    public static final Datatype FLOAT_INT = Datatype.pair(Basic.FLOAT_INT, FLOAT, INT);
    public static final Datatype DOUBLE_INT = Datatype.pair(Basic.DOUBLE_INT, DOUBLE, INT);

    public static final Int2 int2 = new Int2(INT2);
    public static final ShortInt shortInt = new ShortInt(SHORT_INT);
    public static final LongInt longInt = new LongInt(LONG_INT);
    public static final FloatInt floatInt = new FloatInt(FLOAT_INT);
    public static final DoubleInt doubleInt = new DoubleInt(DOUBLE_INT);

    public static final Op MAX = new Op(Arithmetic.MAX),
            MIN = new Op(Arithmetic.MIN),
            SUM = new Op(Arithmetic.SUM),
            PROD = new Op(Arithmetic.PROD),
            LAND = new Op(Arithmetic.LAND),
            BAND = new Op(Arithmetic.BAND),
            LOR = new Op(Arithmetic.LOR),
            BOR = new Op(Arithmetic.BOR),
            LXOR = new Op(Arithmetic.LXOR),
            BXOR = new Op(Arithmetic.BXOR),
            MINLOC = new Op(Arithmetic.MINLOC),
            MAXLOC = new Op(Arithmetic.MAXLOC),
            REPLACE = new Op(Arithmetic.REPLACE),
            NO_OP = new Op(Arithmetic.NO_OP);
    public static final Errhandler ERRORS_ARE_FATAL = new Errhandler(true),
            ERRORS_ABORT = new Errhandler(true),
            ERRORS_RETURN = new Errhandler(false);

    public static final Request REQUEST_NULL = new Request();
    public static final Group GROUP_EMPTY = new Group(new int[0]);
    public static final Info INFO_ENV = new Info(Map.of()), INFO_NULL = new Info(null);

    private MPI() {}

    /** Joins the launcher's job, or makes one of a single rank, and returns the arguments. */
    public static String[] Init(String[] args) throws MPIException {
        InitThread(args, THREAD_SINGLE);
        return args;
    }

    /** Grants the level that is asked for. Only {@code THREAD_MULTIPLE} pays for locks. */
    public static int InitThread(String[] args, int required) throws MPIException {
        if (required < THREAD_SINGLE || required > THREAD_MULTIPLE) {
            throw new MPIException(ERR_ARG, "thread level " + required + " is not one of MPI.THREAD_*");
        }
        Session session = Session.start(required);
        COMM_WORLD.core = Communicator.world(session);
        COMM_SELF.core = Communicator.self(session);
        INFO_ENV.describe(Environment.facts(session, args));
        return required;
    }

    public static void Finalize() throws MPIException {
        Session.current().end();
    }

    public static boolean isInitialized() throws MPIException {
        return Session.hasStarted();
    }

    public static boolean isFinalized() throws MPIException {
        return Session.hasEnded();
    }

    public static int queryThread() throws MPIException {
        return Session.current().threadLevel;
    }

    public static boolean isThreadMain() throws MPIException {
        return Session.current().mainThread.equals(Thread.currentThread());
    }

    /** Seconds on this host's monotonic clock. */
    public static double wtime() throws MPIException {
        return System.nanoTime() / 1e9;
    }

    public static double wtick() throws MPIException {
        return 1e-9;
    }

    public static Version getVersion() {
        return new Version(VERSION, SUBVERSION);
    }

    public static String getLibVersion() {
        return "Weft " + requireNonNullElse(MPI.class.getPackage().getImplementationVersion(), "(no manifest)");
    }

    public static String getProcessorName() throws MPIException {
        return Session.current().job.host();
    }

    public static void attachBuffer(byte[] buffer) throws MPIException {
        Session.current().buffered.attach(buffer);
    }

    /** Waits for the buffered sends, and returns what was attached, if anything. */
    public static byte @Nullable [] detachBuffer() throws MPIException {
        return Session.current().buffered.detach();
    }

    /** Does nothing, as the standard asks of the library. Weft's hooks do the profiling. */
    public static void pControl(int level, @Nullable Object obj) {}
}
