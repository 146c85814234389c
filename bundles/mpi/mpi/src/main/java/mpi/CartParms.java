package mpi;

/** A grid, and the calling rank's place in it. */
public final class CartParms {
    private final Grid grid;
    private final int[] coords;

    CartParms(Grid grid, int rank) {
        this.grid = grid;
        coords = grid.coordinates(rank);
    }

    public int getDimCount() {
        return coords.length;
    }

    public int getDim(int i) {
        return grid.dims[i];
    }

    public boolean getPeriod(int i) {
        return grid.periods[i];
    }

    public int getCoord(int i) {
        return coords[i];
    }
}
