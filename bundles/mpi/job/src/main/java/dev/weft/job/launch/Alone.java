package dev.weft.job.launch;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;

/** A job of one process, with no launcher. */
final class Alone implements Launch {
    private final Map<String, String> values = new HashMap<>();

    @Override
    public int rank() {
        return 0;
    }

    @Override
    public int size() {
        return 1;
    }

    @Override
    public int application() {
        return 0;
    }

    @Override
    public String name() {
        return "alone-" + ProcessHandle.current().pid();
    }

    @Override
    public boolean isLocal() {
        return true;
    }

    @Override
    public int[] nodes() {
        return new int[1];
    }

    @Override
    public void put(String key, String value) {
        values.put(key, value);
    }

    @Override
    public String get(String key) {
        return requireNonNull(values.get(key));
    }

    @Override
    public void barrier() {}

    @Override
    public void abort(int status) {
        Runtime.getRuntime().halt(status);
    }

    @Override
    public void finish() {}
}
