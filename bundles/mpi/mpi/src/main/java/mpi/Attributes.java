package mpi;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The values that a program has attached to one communicator, datatype or window. */
final class Attributes {
    private static final int FIRST_USER_KEY = 16;
    private static final AtomicInteger NEXT_KEY = new AtomicInteger(FIRST_USER_KEY);

    /** The keys that are in use for one kind of object. */
    static final class Keys {
        private final Set<Integer> live = ConcurrentHashMap.newKeySet();

        int create() {
            int key = NEXT_KEY.getAndIncrement();
            live.add(key);
            return key;
        }

        void free(int key) throws MPIException {
            if (!live.remove(key)) {
                throw invalid(key);
            }
        }
    }

    private final Keys keys;
    private final Map<Integer, @Nullable Object> values = new HashMap<>();

    Attributes(Keys keys) {
        this.keys = keys;
    }

    synchronized void set(int key, @Nullable Object value) throws MPIException {
        check(key);
        values.put(key, value);
    }

    synchronized @Nullable Object get(int key) throws MPIException {
        check(key);
        return values.get(key);
    }

    synchronized void delete(int key) throws MPIException {
        check(key);
        values.remove(key);
    }

    /** Gives the values to a duplicate that no other thread knows yet. */
    synchronized void copyTo(Attributes duplicate) {
        duplicate.values.putAll(values);
    }

    /** A freed key lasts for as long as it has a value. */
    private void check(int key) throws MPIException {
        if (!keys.live.contains(key) && !values.containsKey(key)) {
            throw invalid(key);
        }
    }

    private static MPIException invalid(int key) {
        String why = key >= 0 && key < FIRST_USER_KEY
                ? "is predefined"
                : "is freed, or is not from this class's createKeyval";
        return new MPIException(MPI.ERR_KEYVAL, "attribute key " + key + " " + why);
    }
}
