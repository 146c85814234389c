package mpi;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hints, as pairs of strings in the order in which they were first set. */
@SuppressWarnings("AvoidCommonTypeNames") // the bindings' name
public final class Info implements Freeable, Cloneable {
    private final Map<String, String> pairs = new LinkedHashMap<>();
    private boolean freed;

    public Info() throws MPIException {}

    /** Null gives the null handle. */
    Info(@Nullable Map<String, String> pairs) {
        freed = pairs == null;
        if (pairs != null) {
            this.pairs.putAll(pairs);
        }
    }

    /** A copy of the pairs. The null handle has none. */
    static Map<String, String> pairsOf(@Nullable Info info) {
        return info == null ? Map.of() : info.snapshot();
    }

    private synchronized Map<String, String> snapshot() {
        return new LinkedHashMap<>(pairs);
    }

    /** Sets values of any length. */
    synchronized void describe(Map<String, String> facts) {
        pairs.putAll(facts);
    }

    public synchronized void set(String key, String value) throws MPIException {
        check(key);
        if (value == null || value.length() > MPI.MAX_INFO_VAL) {
            throw new MPIException(
                    MPI.ERR_INFO_VALUE, "the value of " + key + " is null or over " + MPI.MAX_INFO_VAL + " characters");
        }
        pairs.put(key, value);
    }

    /** Returns null if the key is not set. */
    public synchronized @Nullable String get(String key) throws MPIException {
        check(key);
        return pairs.get(key);
    }

    public synchronized void delete(String key) throws MPIException {
        check(key);
        if (pairs.remove(key) == null) {
            throw new MPIException(MPI.ERR_INFO_NOKEY, "info key " + key + " is not set");
        }
    }

    public synchronized int size() throws MPIException {
        check();
        return pairs.size();
    }

    public synchronized String getKey(int i) throws MPIException {
        if (i < 0 || i >= size()) {
            throw new MPIException(MPI.ERR_ARG, "there is no info key " + i + " among " + size());
        }
        return List.copyOf(pairs.keySet()).get(i);
    }

    @Override
    public synchronized Info clone() {
        return new Info(freed ? null : pairs);
    }

    public synchronized Info dup() throws MPIException {
        check();
        return clone();
    }

    @Override
    public synchronized void free() throws MPIException {
        check();
        if (this == MPI.INFO_ENV) {
            throw new MPIException(MPI.ERR_INFO, "MPI.INFO_ENV cannot be freed");
        }
        freed = true;
        pairs.clear();
    }

    public synchronized boolean isNull() {
        return freed;
    }

    private void check() throws MPIException {
        if (freed) {
            throw new MPIException(MPI.ERR_INFO, "the info object is freed, or is MPI.INFO_NULL");
        }
    }

    private void check(String key) throws MPIException {
        check();
        if (key == null || key.isEmpty() || key.length() > MPI.MAX_INFO_KEY) {
            throw new MPIException(
                    MPI.ERR_INFO_KEY, "info key \"" + key + "\" must have 1 to " + MPI.MAX_INFO_KEY + " characters");
        }
    }
}
