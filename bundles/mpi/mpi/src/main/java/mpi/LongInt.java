package mpi;

/** The fields of {@code MPI.LONG_INT}, for {@code MPI.MINLOC} and {@code MPI.MAXLOC}. */
public final class LongInt extends Struct {
    private static final int INDEX = 8;

    LongInt(Datatype type) {
        super(type);
    }

    @Override
    protected Data newData() {
        return new Data();
    }

    /** A view of one pair. */
    public final class Data extends Struct.Data {
        Data() {}

        public long getValue() {
            return getLong(0);
        }

        public int getIndex() {
            return getInt(INDEX);
        }

        public void putValue(long value) {
            putLong(0, value);
        }

        public void putIndex(int index) {
            putInt(INDEX, index);
        }
    }
}
