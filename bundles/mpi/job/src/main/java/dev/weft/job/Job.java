package dev.weft.job;

import dev.weft.api.DomainMemory;
import dev.weft.api.FabricException;
import dev.weft.api.Registry;
import dev.weft.job.core.PlainProgram;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.osgi.annotation.versioning.ProviderType;

/**
 * This process's part in a set of ranks that a launcher has started.
 *
 * {@snippet :
 * Job job = Job.start(false);
 * int next = (job.rank() + 1) % job.size();
 * Operation in = job.messages().receive(buffer, 0, 8, Messages.ANY, 0, Messages.ANY, 7);
 * job.messages().send(data, 0, 8, next, 0, job.rank(), 7, Messages.STANDARD).release();
 * job.await(in);
 * in.release();
 * job.finish();
 * }
 *
 * <p>Calls name a <em>process</em>: the numbers below {@link #size} are the job's own ranks, and {@link Ports} adds
 * others. Nothing moves unless some thread makes {@linkplain #progress progress}. Misuse throws {@link
 * IllegalArgumentException} with the value, and other failures are {@link FabricException}s.
 */
@ProviderType
public interface Job {
    /**
     * Starts a Weft for this plain program, and joins the launcher's job. With no launcher, it is rank 0 of 1.
     *
     * @param threadSafe whether several threads may call at once; if not, they may still take turns
     */
    static Job start(boolean threadSafe) {
        return PlainProgram.start(threadSafe);
    }

    int rank();

    int size();

    /** Which of the launcher's programs this is ({@code MPI_APPNUM}). */
    int application();

    /** A number from 0 up that ranks on one host share, or -1 for a process of another job. */
    int node(int process);

    /** The name of this process's host. */
    String host();

    /** The registry that the job runs on. */
    Registry registry();

    Messages messages();

    Ports ports();

    /** Lets other processes reach memory through their {@link Access}, until the result is closed. */
    Exposure expose(MemorySegment memory);

    /** Opens a stream of one-sided operations, such as one window needs. No other process takes part. */
    Access openAccess();

    /** Zeroed memory that the transport moves fastest. It lasts until it or the job is closed. */
    DomainMemory allocate(long size);

    /** See {@link dev.weft.api.Domain#allocateBuffer}. */
    ByteBuffer allocateBuffer(int size);

    /** Moves everything along once, without waiting, and returns how much happened. */
    int progress();

    /**
     * One round of a wait: makes progress and, if nothing happened, spins, yields or briefly sleeps, as suits the time
     * waited and the number of ranks for each core.
     *
     * {@snippet :
     * for (int idle = 0; !condition(); ) idle = job.pause(idle);
     * }
     *
     * @param idle 0 at first, and then what the last round returned
     */
    int pause(int idle);

    /** Waits until the operation has ended, well or not. */
    default void await(Operation operation) {
        for (int idle = 0; !operation.isDone(); ) {
            idle = pause(idle);
        }
    }

    /** Ends every rank, and the launcher with this status, or with 1 if its low byte is 0. It does not return. */
    void abort(int status, String reason);

    /**
     * Says goodbye to connected jobs, waits for all ranks and for what is on its way, and closes. Every rank calls it, but
     * not on its way out with an exception: the others may be waiting for that rank's messages.
     */
    void finish();
}
