package mpi;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes a record in a byte buffer. A subclass adds its fields, each of which returns its offset, and reads them through
 * a subclass of {@link Data}. A field follows the one before it without padding, unless {@link #setOffset} moves it.
 */
@SuppressWarnings("TypeParameterUnusedInFormals") // The bindings' signatures.
public abstract class Struct {
    private record Field(int offset, int length, Datatype type) {}

    private final List<Field> fields = new ArrayList<>();
    private int next;
    private @Nullable Datatype type;

    public Struct() {}

    Struct(Datatype predefined) {
        type = predefined;
    }

    /** Bytes from one record to the next. */
    public final int getExtent() throws MPIException {
        return (int) getType().layout.extent();
    }

    /** The datatype, already committed. No field can be added after this. */
    public final synchronized Datatype getType() throws MPIException {
        if (type == null) {
            type = Datatype.createStruct(
                    fields.stream().mapToInt(Field::length).toArray(),
                    fields.stream().mapToInt(Field::offset).toArray(),
                    fields.stream().map(Field::type).toArray(Datatype[]::new));
            type.commit();
        }
        return type;
    }

    protected abstract Data newData();

    public final <T extends Data> T getData(ByteBuffer buffer) throws MPIException {
        return getData(buffer, 0);
    }

    /** A view of the record with this index. */
    public final <T extends Data> T getData(ByteBuffer buffer, int index) throws MPIException {
        return dataAt(buffer, Math.multiplyExact(index, getExtent()));
    }

    public final <T extends Data> T getData(byte[] array) throws MPIException {
        return getData(array, 0);
    }

    public final <T extends Data> T getData(byte[] array, int index) throws MPIException {
        return getData(MPI.slice(array, 0), index);
    }

    @SuppressWarnings("unchecked")
    private <T extends Data> T dataAt(ByteBuffer buffer, int offset) {
        Data data = newData();
        data.buffer = buffer;
        data.offset = offset;
        return (T) data;
    }

    /** Puts the next field at this byte. */
    public final Struct setOffset(int offset) {
        if (offset < next) {
            throw new IllegalArgumentException(
                    "offset " + offset + " lies within the first " + next + " bytes, which are taken");
        }
        next = offset;
        return this;
    }

    public final int addByte() {
        return addByte(1);
    }

    public final int addByte(int length) {
        return add(MPI.BYTE, length);
    }

    public final int addChar() {
        return addChar(1);
    }

    public final int addChar(int length) {
        return add(MPI.CHAR, length);
    }

    public final int addShort() {
        return addShort(1);
    }

    public final int addShort(int length) {
        return add(MPI.SHORT, length);
    }

    public final int addInt() {
        return addInt(1);
    }

    public final int addInt(int length) {
        return add(MPI.INT, length);
    }

    public final int addLong() {
        return addLong(1);
    }

    public final int addLong(int length) {
        return add(MPI.LONG, length);
    }

    public final int addFloat() {
        return addFloat(1);
    }

    public final int addFloat(int length) {
        return add(MPI.FLOAT, length);
    }

    public final int addDouble() {
        return addDouble(1);
    }

    public final int addDouble(int length) {
        return add(MPI.DOUBLE, length);
    }

    public final int addStruct(Struct struct) throws MPIException {
        return addStruct(struct, 1);
    }

    public final int addStruct(Struct struct, int length) throws MPIException {
        return addData(struct.getType(), length);
    }

    public final int addData(Datatype type) throws MPIException {
        return addData(type, 1);
    }

    public final int addData(Datatype type, int length) throws MPIException {
        return add(Datatype.live(type), length);
    }

    private synchronized int add(Datatype item, int length) {
        if (type != null) {
            throw new IllegalStateException("the struct is in use, so it takes no more fields");
        }
        int offset = next;
        fields.add(new Field(offset, length, item));
        next = Math.toIntExact(offset + length * item.layout.extent());
        return offset;
    }

    /** A view of one record. A field is named by its offset, and an index picks one value of a field that has several. */
    @SuppressWarnings("ClassCanBeStatic") // The bindings make it an inner class.
    public abstract class Data extends Fields {
        public Data() {}

        /** The buffer from this record on. */
        public final ByteBuffer getBuffer() {
            return MPI.slice(buffer, offset);
        }

        protected final <S extends Struct, D extends Struct.Data> D getData(S struct, int field) {
            return getData(struct, field, 0);
        }

        protected final <S extends Struct, D extends Struct.Data> D getData(S struct, int field, int index) {
            Struct nested = struct;
            return nested.dataAt(buffer, at(field, index, (int)
                    requireNonNull(nested.type, "the struct is no field").layout.extent()));
        }

        protected final ByteBuffer getBuffer(Datatype type, int field) {
            return MPI.slice(buffer, offset + field);
        }

        protected final ByteBuffer getBuffer(Datatype type, int field, int index) throws MPIException {
            return MPI.slice(
                    buffer, at(field, index, (int) Datatype.live(type).layout.extent()));
        }
    }
}
