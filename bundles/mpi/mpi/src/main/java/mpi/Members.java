package mpi;

/** One group of a communicator: for each rank, its process and the first of the contexts that it receives in. */
final class Members {
    final int[] processes;
    final int[] contexts;

    Members(int[] processes, int[] contexts) {
        this.processes = processes;
        this.contexts = contexts;
    }

    int size() {
        return processes.length;
    }
}
