package mpi;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import mpi.Layout.Block;
import org.jspecify.annotations.Nullable;

/**
 * The shape of an item in a buffer.
 *
 * <p>Sizes, bounds and extents are reported in elements of the array that would hold the type: 1 for {@code MPI.DOUBLE},
 * and bytes for structs and pairs. The {@code H} constructors, {@link #createStruct} and {@link #createResized} take bytes.
 */
public final class Datatype implements Freeable, Cloneable {
    private static final Attributes.Keys KEYS = new Attributes.Keys();

    final Layout layout;

    /** The kind of array that holds items of this type. */
    final Basic base;

    /** {@link Layout#size} and {@link Layout#isPlain}, one load nearer to every message. */
    final long bytes;

    final boolean plain;

    private final Attributes attributes = new Attributes(KEYS);
    private final boolean predefined;
    private boolean usable;
    private boolean freed;
    private String name;

    private Datatype(Layout layout, Basic base, String name) {
        this.layout = layout;
        this.base = base;
        this.name = name;
        bytes = layout.size();
        plain = layout.isPlain();
        predefined = usable = !name.isEmpty();
    }

    static Datatype primitive(Basic basic, Basic base) {
        return new Datatype(Layout.primitive(basic, base.size), base, "MPI_" + basic);
    }

    /** A value and an {@code int}, laid out as C would. */
    static Datatype pair(Basic basic, Datatype value, Datatype index) {
        List<Block> fields =
                List.of(new Block(0, 1, value.layout), new Block(Math.max(4, value.bytes), 1, index.layout));
        return new Datatype(Layout.of(fields).as(basic), Basic.BYTE, "MPI_" + basic);
    }

    static Datatype nullHandle() {
        Datatype type = new Datatype(Layout.of(List.of()), Basic.BYTE, "MPI_DATATYPE_NULL");
        type.usable = false;
        type.freed = true;
        return type;
    }

    /** Returns the type if it may describe a message. */
    static Datatype committed(@Nullable Datatype type) throws MPIException {
        if (type == null || !type.usable) {
            throw new MPIException(MPI.ERR_TYPE, "datatype " + live(type) + " is not committed; call commit()");
        }
        return type;
    }

    static Datatype live(@Nullable Datatype type) throws MPIException {
        if (type == null || type.freed) {
            throw new MPIException(MPI.ERR_TYPE, "datatype " + type + " is null or freed");
        }
        return type;
    }

    public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
        return createHVector(1, count, 0, oldType);
    }

    public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return vector(count, blockLength, stride * live(oldType).layout.extent(), oldType);
    }

    public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return vector(count, blockLength, stride, live(oldType));
    }

    public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return derive(blocks(blockLengths, displacements, live(oldType).layout.extent(), _ -> oldType), oldType.base);
    }

    public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return derive(blocks(blockLengths, displacements, 1, _ -> oldType), live(oldType).base);
    }

    public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types) throws MPIException {
        Checks.length("types", types.length, blockLengths.length);
        return derive(blocks(blockLengths, displacements, 1, i -> types[i]), Basic.BYTE);
    }

    public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
        return new Datatype(live(oldType).layout.resize(lb, extent), oldType.base, "");
    }

    private static Datatype vector(int count, int blockLength, long stride, Datatype old) throws MPIException {
        Checks.count(count);
        Checks.count(blockLength);
        return derive(List.of(new Block(0, count, stride, blockLength, old.layout)), old.base);
    }

    private static List<Block> blocks(int[] lengths, int[] displacements, long unit, IntFunction<Datatype> types)
            throws MPIException {
        Checks.entries("displacements", displacements, lengths.length);
        List<Block> blocks = new ArrayList<>();
        for (int i = 0; i < lengths.length; i++) {
            Checks.count(lengths[i]);
            blocks.add(new Block(displacements[i] * unit, lengths[i], live(types.apply(i)).layout));
        }
        return blocks;
    }

    private static Datatype derive(List<Block> blocks, Basic base) throws MPIException {
        try {
            return new Datatype(Layout.of(blocks), base, "");
        } catch (ArithmeticException e) {
            throw new MPIException(MPI.ERR_COUNT, "the datatype would span more than 2^63 bytes", e);
        }
    }

    public int getLb() throws MPIException {
        return inElements(layout.lower());
    }

    public int getExtent() throws MPIException {
        return inElements(layout.extent());
    }

    public int getTrueLb() throws MPIException {
        return inElements(layout.first());
    }

    public int getTrueExtent() throws MPIException {
        return inElements(layout.end() - layout.first());
    }

    public int getSize() throws MPIException {
        return inElements(bytes);
    }

    private int inElements(long length) throws MPIException {
        long elements = length / live(this).base.size;
        return elements == (int) elements ? (int) elements : MPI.UNDEFINED;
    }

    public void commit() throws MPIException {
        live(this).usable = true;
    }

    @Override
    public void free() throws MPIException {
        if (live(this).predefined) {
            throw new MPIException(MPI.ERR_TYPE, "datatype " + this + " is predefined, and cannot be freed");
        }
        usable = false;
        freed = true;
    }

    public boolean isNull() {
        return freed;
    }

    @Override
    public Datatype clone() {
        Datatype copy = new Datatype(layout, base, "");
        copy.usable = usable;
        copy.freed = freed;
        attributes.copyTo(copy.attributes);
        return copy;
    }

    public Datatype dup() throws MPIException {
        return live(this).clone();
    }

    public void setName(String name) throws MPIException {
        live(this).name = name;
    }

    public String getName() throws MPIException {
        return live(this).name;
    }

    public static int createKeyval() throws MPIException {
        return KEYS.create();
    }

    public static void freeKeyval(int keyval) throws MPIException {
        KEYS.free(keyval);
    }

    public void setAttr(int keyval, @Nullable Object value) throws MPIException {
        live(this).attributes.set(keyval, value);
    }

    public @Nullable Object getAttr(int keyval) throws MPIException {
        return live(this).attributes.get(keyval);
    }

    public void deleteAttr(int keyval) throws MPIException {
        live(this).attributes.delete(keyval);
    }

    @Override
    public String toString() {
        return name.isEmpty() ? "(derived, " + bytes + " bytes)" : name;
    }
}
