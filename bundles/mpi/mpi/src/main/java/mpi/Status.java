package mpi;

import dev.weft.job.Operation;

/** What a finished receive or a probe found. */
public final class Status {
    int source;
    int tag;
    long bytes;
    int error;
    int index = MPI.UNDEFINED;
    boolean cancelled;

    Status(int source, int tag, long bytes) {
        this.source = source;
        this.tag = tag;
        this.bytes = bytes;
    }

    static Status of(Operation receive) {
        return new Status(receive.source(), receive.tag(), receive.length());
    }

    static Status empty() {
        return new Status(MPI.ANY_SOURCE, MPI.ANY_TAG, 0);
    }

    static Status ofNoProcess() {
        return new Status(MPI.PROC_NULL, MPI.ANY_TAG, 0);
    }

    /** The number of whole items, or {@code MPI.UNDEFINED} if the message ends inside one. */
    public int getCount(Datatype datatype) throws MPIException {
        long size = Datatype.live(datatype).bytes;
        return size == 0 ? 0 : narrow(bytes % size == 0 ? bytes / size : MPI.UNDEFINED);
    }

    public int getElements(Datatype datatype) throws MPIException {
        return narrow(getElementsX(datatype).getCount());
    }

    public Count getElementsX(Datatype datatype) throws MPIException {
        long elements = Datatype.live(datatype).layout.elementsIn(bytes);
        return new Count(elements < 0 ? MPI.UNDEFINED : elements);
    }

    public void setElements(Datatype datatype, int count) throws MPIException {
        setElementsX(datatype, new Count(count));
    }

    public void setElementsX(Datatype datatype, Count count) throws MPIException {
        if (count.getCount() < 0) {
            throw new MPIException(MPI.ERR_COUNT, "count " + count.getCount() + " is negative");
        }
        bytes = Datatype.live(datatype).layout.bytesOf(count.getCount());
    }

    public boolean isCancelled() throws MPIException {
        return cancelled;
    }

    public void setCancelled(boolean flag) throws MPIException {
        cancelled = flag;
    }

    public int getSource() {
        return source;
    }

    public int getTag() {
        return tag;
    }

    public int getError() {
        return error;
    }

    /** The request's place in the array that was waited for or tested. */
    public int getIndex() {
        return index;
    }

    private static int narrow(long count) {
        return count > Integer.MAX_VALUE ? MPI.UNDEFINED : (int) count;
    }
}
