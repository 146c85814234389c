package mpi;

/** The fields of {@code MPI.FLOAT_INT}, for {@code MPI.MINLOC} and {@code MPI.MAXLOC}. */
public final class FloatInt extends Struct {
    private static final int INDEX = 4;

    FloatInt(Datatype type) {
        super(type);
    }

    @Override
    protected Data newData() {
        return new Data();
    }

    /** A view of one pair. */
    public final class Data extends Struct.Data {
        Data() {}

        public float getValue() {
            return getFloat(0);
        }

        public int getIndex() {
            return getInt(INDEX);
        }

        public void putValue(float value) {
            putFloat(0, value);
        }

        public void putIndex(int index) {
            putInt(INDEX, index);
        }
    }
}
