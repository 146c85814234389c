package mpi;

/** The fields of {@code MPI.SHORT_INT}, for {@code MPI.MINLOC} and {@code MPI.MAXLOC}. */
public final class ShortInt extends Struct {
    private static final int INDEX = 4;

    ShortInt(Datatype type) {
        super(type);
    }

    @Override
    protected Data newData() {
        return new Data();
    }

    /** A view of one pair. */
    public final class Data extends Struct.Data {
        Data() {}

        public short getValue() {
            return getShort(0);
        }

        public int getIndex() {
            return getInt(INDEX);
        }

        public void putValue(short value) {
            putShort(0, value);
        }

        public void putIndex(int index) {
            putInt(INDEX, index);
        }
    }
}
