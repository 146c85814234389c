package mpi;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Cuts a buffer into one share for each of {@code n} peers, in the ways that collectives describe them. */
final class Shares {
    static final Items[] NONE = {};

    private Shares() {}

    /** How many items the equal shares have together. */
    static long total(int count, int n) throws MPIException {
        Checks.count(count);
        return (long) count * n;
    }

    static Items[] same(Items items, int n) {
        Items[] shares = new Items[n];
        Arrays.fill(shares, items);
        return shares;
    }

    static Items[] equal(@Nullable Object buf, int count, Datatype type, int n, boolean written) throws MPIException {
        Items[] shares = new Items[n];
        for (int i = 0; i < n; i++) {
            shares[i] = Items.of(buf, offset(total(count, i), type), count, type, written);
        }
        return shares;
    }

    /** Displacements count items. */
    static Items[] varied(
            @Nullable Object buf,
            int @Nullable [] counts,
            int @Nullable [] displs,
            Datatype type,
            int n,
            boolean written)
            throws MPIException {
        int[] lengths = Checks.entries("the array of counts", counts, n),
                places = Checks.entries("the array of displacements", displs, n);
        Items[] shares = new Items[n];
        for (int i = 0; i < n; i++) {
            shares[i] = Items.of(buf, offset(places[i], type), lengths[i], type, written);
        }
        return shares;
    }

    /** Displacements count bytes. */
    static Items[] typed(@Nullable Object buf, int[] counts, int[] displs, Datatype[] types, int n, boolean written)
            throws MPIException {
        Checks.entries("the array of counts", counts, n);
        Checks.entries("the array of displacements", displs, n);
        Checks.length("the array of datatypes", types.length, n);
        Items[] shares = new Items[n];
        for (int i = 0; i < n; i++) {
            shares[i] = Items.of(buf, displs[i], counts[i], types[i], written);
        }
        return shares;
    }

    /** What a rank sends to itself must be what it expects. */
    static void checkOwn(long sent, long expected) throws MPIException {
        if (sent != expected) {
            throw new MPIException(
                    sent > expected ? MPI.ERR_TRUNCATE : MPI.ERR_COUNT,
                    "this rank's count and type for sending make " + sent + " bytes, but those for receiving make "
                            + expected);
        }
    }

    private static long offset(long items, Datatype type) throws MPIException {
        return Math.multiplyExact(items, Datatype.committed(type).layout.extent());
    }
}
