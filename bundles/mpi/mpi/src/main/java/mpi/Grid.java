package mpi;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.stream.IntStream;

/** A Cartesian topology, whose last coordinate changes fastest. */
final class Grid implements Topology {
    final int[] dims;
    final boolean[] periods;
    final int size;

    /** A grid that must fit in so many ranks. */
    Grid(int[] dims, boolean[] periods, int ranks) throws MPIException {
        Checks.length("periods", periods.length, dims.length);
        long product = 1;
        for (int dim : dims) {
            product *= dim;
            if (dim < 1 || product > ranks) {
                throw new MPIException(
                        MPI.ERR_DIMS,
                        "a grid of " + Arrays.toString(dims) + " does not have from 1 to " + ranks + " ranks");
            }
        }
        this.dims = dims.clone();
        this.periods = Arrays.copyOf(periods, dims.length);
        size = (int) product;
    }

    @Override
    public int kind() {
        return MPI.CART;
    }

    @Override
    public int[] sources(int rank) {
        return IntStream.range(0, 2 * dims.length)
                .map(i -> shifted(rank, i / 2, i % 2 == 0 ? -1 : 1))
                .toArray();
    }

    int[] coordinates(int rank) {
        int[] coordinates = new int[dims.length];
        for (int d = dims.length - 1, rest = rank; d >= 0; rest /= dims[d--]) {
            coordinates[d] = rest % dims[d];
        }
        return coordinates;
    }

    /** Returns {@code MPI.PROC_NULL} for a place beyond an edge. */
    int rank(int[] coordinates) {
        int rank = 0;
        for (int d = 0; d < dims.length; d++) {
            int wrapped = Math.floorMod(coordinates[d], dims[d]);
            if (wrapped != coordinates[d] && !periods[d]) {
                return MPI.PROC_NULL;
            }
            rank = rank * dims[d] + wrapped;
        }
        return rank;
    }

    int shifted(int rank, int direction, long steps) {
        int[] coordinates = coordinates(rank);
        int dim = dims[direction];
        coordinates[direction] += periods[direction] ? Math.floorMod(steps, dim) : Math.clamp(steps, -dim, dim);
        return rank(coordinates);
    }

    /** The grid of the dimensions that are kept. */
    Grid keep(boolean[] kept) throws MPIException {
        Checks.length("remainDims", kept.length, dims.length);
        int[] chosen = IntStream.range(0, dims.length).filter(d -> kept[d]).toArray();
        boolean[] wraps = new boolean[chosen.length];
        for (int i = 0; i < chosen.length; i++) {
            wraps[i] = periods[chosen[i]];
        }
        return new Grid(IntStream.of(chosen).map(d -> dims[d]).toArray(), wraps, size);
    }

    /** The first rank that differs from this one only in kept dimensions. */
    int origin(int rank, boolean[] kept) {
        int[] coordinates = coordinates(rank);
        Arrays.setAll(coordinates, d -> kept[d] ? 0 : coordinates[d]);
        return rank(coordinates);
    }

    /** Replaces the zeros, in falling order and as evenly as can be, so that the product is {@code ranks}. */
    static void balance(int ranks, int[] dims) throws MPIException {
        int rest = ranks, open = 0;
        boolean possible = ranks > 0;
        for (int dim : dims) {
            possible &= dim == 0 || (dim > 0 && rest % dim == 0);
            open += dim == 0 ? 1 : 0;
            rest /= Math.max(dim, 1);
        }
        Deque<Integer> factors = new ArrayDeque<>();
        if (!possible || !factor(rest, open, rest, factors)) {
            throw new MPIException(MPI.ERR_DIMS, ranks + " ranks do not make a grid of " + Arrays.toString(dims));
        }
        Arrays.setAll(dims, d -> dims[d] == 0 ? factors.pop() : dims[d]);
    }

    /** Finds so many factors of {@code n}, with the largest as small as can be and no more than {@code most}. */
    private static boolean factor(int n, int count, int most, Deque<Integer> factors) {
        if (count == 0) {
            return n == 1;
        }
        for (long first = (long) Math.pow(n, 1.0 / count); first <= Math.min(n, most); first++) {
            if (n % first == 0 && factor((int) (n / first), count - 1, (int) first, factors)) {
                factors.push((int) first);
                return true;
            }
        }
        return false;
    }
}
