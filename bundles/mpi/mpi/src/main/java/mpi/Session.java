package mpi;

import dev.weft.job.Job;
import dev.weft.job.Messages;
import dev.weft.job.Operation;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** This process between {@code MPI.Init} and {@code MPI.Finalize}: its job, and the work that every wait must keep moving. */
final class Session {
    private static volatile @Nullable Session started;

    final Job job;
    final Messages messages;
    final int threadLevel;
    final Thread mainThread = Thread.currentThread();
    final Contexts contexts;
    final BufferedSends buffered = new BufferedSends(this);
    final Names names = new Names(this);
    boolean ended;

    private final @Nullable ReentrantLock lock;
    private final ArrayDeque<Activity> background = new ArrayDeque<>();
    private volatile boolean busy;

    private Session(Job job, int threadLevel) {
        this.job = job;
        this.threadLevel = threadLevel;
        messages = job.messages();
        contexts = new Contexts(messages.largestContext());
        lock = threadLevel == MPI.THREAD_MULTIPLE ? new ReentrantLock() : null;
        job.ports().whileWaiting(this::advanceBackground);
    }

    static synchronized Session start(int threadLevel) throws MPIException {
        if (started != null) {
            throw new MPIException("MPI.Init has been called already, and a process can call it only once");
        }
        try {
            Session session = new Session(Job.start(threadLevel == MPI.THREAD_MULTIPLE), threadLevel);
            started = session;
            return session;
        } catch (RuntimeException e) {
            throw Failures.of(e);
        }
    }

    static Session current() throws MPIException {
        Session session = started;
        if (session == null || session.ended) {
            throw new MPIException(session == null ? "MPI.Init has not been called" : "MPI.Finalize has been called");
        }
        return session;
    }

    /** Once there is a job, ranks on one host can copy straight out of each other's large buffers. */
    static ByteBuffer allocateBuffer(int size) {
        Session session = started;
        return session == null ? ByteBuffer.allocateDirect(size) : session.job.allocateBuffer(size);
    }

    static boolean hasStarted() {
        return started != null;
    }

    static boolean hasEnded() {
        Session session = started;
        return session != null && session.ended;
    }

    /** This process's number in the job's table. */
    int self() {
        return job.rank();
    }

    /** Guards activities and collective groups. Nobody waits while holding it. */
    void lock() {
        if (lock != null) {
            lock.lock();
        }
    }

    void unlock() {
        if (lock != null) {
            lock.unlock();
        }
    }

    /** Has every wait and test advance the activity, until it ends. */
    void keepMoving(Activity activity) {
        lock();
        try {
            background.add(activity);
            busy = true;
        } finally {
            unlock();
        }
    }

    /** Moves everything along once. */
    void progress() {
        job.progress();
        advanceBackground();
    }

    /** One round of a wait, as {@link Job#pause}. */
    int pause(int idle) {
        int next = job.pause(idle);
        advanceBackground();
        return next;
    }

    void await(Operation operation) {
        for (int idle = 0; !operation.isDone(); ) {
            idle = pause(idle);
        }
    }

    void await(Activity activity) {
        for (int idle = 0; !activity.poll(); ) {
            idle = pause(idle);
        }
    }

    void advanceBackground() {
        if (busy) {
            advanceEach();
        }
    }

    private void advanceEach() {
        lock();
        try {
            for (int left = background.size(); left > 0 && !background.isEmpty(); left--) {
                Activity activity = background.remove();
                if (!activity.poll()) {
                    background.add(activity);
                }
            }
            busy = !background.isEmpty();
        } finally {
            unlock();
        }
    }

    void end() throws MPIException {
        try {
            try {
                names.withdrawAll();
                buffered.detach();
            } finally {
                job.finish();
            }
        } catch (RuntimeException e) {
            throw Failures.of(e);
        } finally {
            ended = true;
        }
    }
}
