package mpi;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks lie on a grid, with the last coordinate changing fastest. */
public final class CartComm extends Intracomm {
    CartComm(@Nullable Communicator core) {
        super(core);
    }

    @Override
    public CartComm clone() {
        return (CartComm) super.clone();
    }

    @Override
    public CartComm dup() throws MPIException {
        return duplicate(new CartComm(null), null, true);
    }

    @Override
    public CartComm iDup() throws MPIException {
        return duplicate(new CartComm(null), null, false);
    }

    @Override
    public CartComm dupWithInfo(Info info) throws MPIException {
        return duplicate(new CartComm(null), info, true);
    }

    public CartParms getTopo() throws MPIException {
        return new CartParms(grid(), getRank());
    }

    public int getRank(int[] coords) throws MPIException {
        return handled(_ -> {
            int rank = grid().rank(Checks.entries("coords", coords, grid().dims.length));
            if (rank == MPI.PROC_NULL) {
                throw new MPIException(
                        MPI.ERR_ARG,
                        Arrays.toString(coords) + " lies outside the grid of " + Arrays.toString(grid().dims));
            }
            return rank;
        });
    }

    public int[] getCoords(int rank) throws MPIException {
        return handled(_ -> {
            Checks.rank(rank, getSize());
            return grid().coordinates(rank);
        });
    }

    public ShiftParms shift(int direction, int disp) throws MPIException {
        return handled(comm -> {
            Grid grid = grid();
            if (direction < 0 || direction >= grid.dims.length) {
                throw new MPIException(
                        MPI.ERR_DIMS,
                        "direction " + direction + " is not one of the " + grid.dims.length + " dimensions");
            }
            return new ShiftParms(
                    grid.shifted(comm.rank, direction, -(long) disp), grid.shifted(comm.rank, direction, disp));
        });
    }

    public CartComm sub(boolean[] remainDims) throws MPIException {
        return handled(comm -> {
            Grid part = grid().keep(remainDims);
            return new CartComm(
                    Construction.with(part, Construction.split(comm, grid().origin(comm.rank, remainDims), 0)));
        });
    }

    public int map(int[] dims, boolean[] periods) throws MPIException {
        return handled(comm -> comm.rank < new Grid(dims, periods, getSize()).size ? comm.rank : MPI.UNDEFINED);
    }

    /** Replaces the zeros in {@code dims}, as evenly as can be. */
    public static void createDims(int nnodes, int[] dims) throws MPIException {
        Grid.balance(nnodes, dims);
    }

    private Grid grid() throws MPIException {
        return (Grid) requireNonNull(open().topology);
    }
}
