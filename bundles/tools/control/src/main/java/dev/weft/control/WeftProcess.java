package dev.weft.control;

import java.nio.file.Path;

/**
 * A Weft that listens for commands.
 *
 * @param instance counts from 1 among those of its JVM
 */
public record WeftProcess(long pid, int instance, Path socket) {
    /** What users call it: the process id, and after the first of a JVM its number too, as in {@code 4711.2}. */
    public String id() {
        return instance == 1 ? Long.toString(pid) : pid + "." + instance;
    }
}
