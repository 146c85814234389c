package dev.weft.examples;

import mpi.CartComm;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import mpi.ShiftParms;

/**
 * Heat spreads over a square plate whose edges wrap round. Each rank has one tile, with a rim of its neighbours' cells that
 * is refreshed before every step. The plate starts as a wave, which each step only scales, so the answer is known.
 *
 * <p>The arguments are the cells along a side and the number of steps.
 */
public final class HaloExchange {
    private static final double DIFFUSION = 0.2;
    private static final double TOLERANCE = 1e-10;

    private final CartComm grid;
    private final int side;
    private final int firstRow;
    private final int firstColumn;
    private final int rows;
    private final int columns;

    private HaloExchange(int side) throws MPIException {
        int[] dims = new int[2];
        CartComm.createDims(MPI.COMM_WORLD.getSize(), dims);
        if (side < dims[0]) {
            throw new IllegalArgumentException("a side of " + side + " cells is too short for " + dims[0] + " tiles");
        }
        grid = MPI.COMM_WORLD.createCart(dims, new boolean[] {true, true}, false);
        int[] tile = grid.getCoords(grid.getRank());
        this.side = side;
        firstRow = side * tile[0] / dims[0];
        firstColumn = side * tile[1] / dims[1];
        rows = side * (tile[0] + 1) / dims[0] - firstRow;
        columns = side * (tile[1] + 1) / dims[1] - firstColumn;
    }

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        int side = args.length > 0 ? Integer.parseInt(args[0]) : 256;
        int steps = args.length > 1 ? Integer.parseInt(args[1]) : 200;
        double[] error = {new HaloExchange(side).run(steps)};
        MPI.COMM_WORLD.allReduce(error, 1, MPI.DOUBLE, MPI.MAX);
        boolean correct = error[0] < TOLERANCE;
        if (MPI.COMM_WORLD.getRank() == 0) {
            System.out.printf(
                    "%d steps on %d x %d cells, %d ranks: %s (largest error %.1e)%n",
                    steps, side, side, MPI.COMM_WORLD.getSize(), correct ? "correct" : "WRONG", error[0]);
        }
        MPI.Finalize();
        System.exit(correct ? 0 : 1);
    }

    /** Returns this tile's largest error. */
    private double run(int steps) throws MPIException {
        double[][] plates = new double[2][(rows + 2) * (columns + 2)];
        Prequest[][] exchanges = {exchange(plates[0]), exchange(plates[1])};
        for (int row = 1; row <= rows; row++) {
            for (int column = 1; column <= columns; column++) {
                plates[0][at(row, column)] = wave(row, column);
            }
        }
        for (int step = 0; step < steps; step++) {
            Prequest.startAll(exchanges[step % 2]);
            Request.waitAll(exchanges[step % 2]);
            diffuse(plates[step % 2], plates[1 - step % 2]);
        }
        double turn = 2 * Math.PI / side;
        double scale = Math.pow(1 + DIFFUSION * (2 * Math.cos(turn) + 2 * Math.cos(2 * turn) - 4), steps);
        double error = 0;
        for (int row = 1; row <= rows; row++) {
            for (int column = 1; column <= columns; column++) {
                error = Math.max(error, Math.abs(plates[steps % 2][at(row, column)] - scale * wave(row, column)));
            }
        }
        return error;
    }

    /** The receives into a plate's rim, and the sends of its outermost cells. The tag is the direction of travel. */
    private Prequest[] exchange(double[] plate) throws MPIException {
        Datatype row = Datatype.createContiguous(columns, MPI.DOUBLE);
        Datatype column = Datatype.createVector(rows, 1, columns + 2, MPI.DOUBLE);
        row.commit();
        column.commit();
        ShiftParms down = grid.shift(0, 1);
        ShiftParms right = grid.shift(1, 1);
        return new Prequest[] {
            grid.recvInit(MPI.slice(plate, at(0, 1)), 1, row, down.getRankSource(), 0),
            grid.recvInit(MPI.slice(plate, at(rows + 1, 1)), 1, row, down.getRankDest(), 1),
            grid.recvInit(MPI.slice(plate, at(1, 0)), 1, column, right.getRankSource(), 2),
            grid.recvInit(MPI.slice(plate, at(1, columns + 1)), 1, column, right.getRankDest(), 3),
            grid.sendInit(MPI.slice(plate, at(rows, 1)), 1, row, down.getRankDest(), 0),
            grid.sendInit(MPI.slice(plate, at(1, 1)), 1, row, down.getRankSource(), 1),
            grid.sendInit(MPI.slice(plate, at(1, columns)), 1, column, right.getRankDest(), 2),
            grid.sendInit(MPI.slice(plate, at(1, 1)), 1, column, right.getRankSource(), 3)
        };
    }

    private void diffuse(double[] from, double[] to) {
        int width = columns + 2;
        for (int row = 1; row <= rows; row++) {
            for (int i = at(row, 1); i <= at(row, columns); i++) {
                to[i] = from[i]
                        + DIFFUSION * (from[i - 1] + from[i + 1] + from[i - width] + from[i + width] - 4 * from[i]);
            }
        }
    }

    /** One period down the plate, and two across it. */
    private double wave(int row, int column) {
        return Math.sin(2 * Math.PI * (firstRow + row + 2 * (firstColumn + column)) / side);
    }

    private int at(int row, int column) {
        return row * (columns + 2) + column;
    }
}
