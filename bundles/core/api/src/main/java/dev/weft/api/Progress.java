package dev.weft.api;

/** Who moves messages along. */
public enum Progress {
    /** A background thread does whenever the program does not ({@code FI_PROGRESS_AUTO}). */
    AUTOMATIC,
    /**
     * Only polls and waits on the domain's completion queues do ({@code FI_PROGRESS_MANUAL}). Both sides must keep
     * calling them until their operations have completed.
     */
    MANUAL
}
