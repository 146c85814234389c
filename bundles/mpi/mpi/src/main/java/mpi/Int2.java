package mpi;

/** The fields of {@code MPI.INT2}, for {@code MPI.MINLOC} and {@code MPI.MAXLOC}. */
public final class Int2 extends Struct {
    private static final int INDEX = 4;

    Int2(Datatype type) {
        super(type);
    }

    @Override
    protected Data newData() {
        return new Data();
    }

    /** A view of one pair. */
    public final class Data extends Struct.Data {
        Data() {}

        public int getValue() {
            return getInt(0);
        }

        public int getIndex() {
            return getInt(INDEX);
        }

        public void putValue(int value) {
            putInt(0, value);
        }

        public void putIndex(int index) {
            putInt(INDEX, index);
        }
    }
}
