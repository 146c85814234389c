package mpi;

/** The fields of {@code MPI.DOUBLE_INT}, for {@code MPI.MINLOC} and {@code MPI.MAXLOC}. */
public final class DoubleInt extends Struct {
    private static final int INDEX = 8;

    DoubleInt(Datatype type) {
        super(type);
    }

    @Override
    protected Data newData() {
        return new Data();
    }

    /** A view of one pair. */
    public final class Data extends Struct.Data {
        Data() {}

        public double getValue() {
            return getDouble(0);
        }

        public int getIndex() {
            return getInt(INDEX);
        }

        public void putValue(double value) {
            putDouble(0, value);
        }

        public void putIndex(int index) {
            putInt(INDEX, index);
        }
    }
}
