package dev.weft.job.launch;

/** The launcher, as one rank sees it. */
public interface Launch {
    int rank();

    int size();

    int application();

    /** The same on all ranks, and different for jobs that run at the same time. */
    String name();

    /** Whether the job is to stay on loopback. */
    boolean isLocal();

    /** Each rank's host, numbered from 0. Every rank calls this once. */
    int[] nodes();

    /** Publishes a text of any length, which others can get after the next barrier. */
    void put(String key, String value);

    String get(String key);

    void barrier();

    /** Ends the whole job, and does not return. */
    void abort(int status);

    /** Tells the launcher that this rank may now exit. */
    void finish();
}
