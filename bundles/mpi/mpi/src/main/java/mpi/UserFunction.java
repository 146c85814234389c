package mpi;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * A program's own reduction, which sets {@code inOut[i]} to {@code in[i] op inOut[i]}. Override one of the two methods.
 * The one for buffers copies nothing.
 */
public abstract class UserFunction {
    public UserFunction() {}

    /** Is given arrays of the datatype's kind: {@code int[]} for {@code MPI.INT}, {@code byte[]} for structs and pairs. */
    public void call(Object inVec, Object inOutVec, int count, Datatype datatype) throws MPIException {
        throw new MPIException(MPI.ERR_OP, getClass().getName() + " overrides neither call method of UserFunction");
    }

    /** Is given buffers in the host's byte order. */
    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) throws MPIException {
        MemorySegment result = MemorySegment.ofBuffer(inOut);
        Object values = toArray(result, datatype.base);
        call(toArray(MemorySegment.ofBuffer(in), datatype.base), values, count, datatype);
        whole(values, result, datatype.base).pack(result, 0);
    }

    private static Object toArray(MemorySegment memory, Basic kind) throws MPIException {
        int length = (int) (memory.byteSize() / kind.size);
        Object array = switch (kind) {
            case BOOLEAN -> new boolean[length];
            case CHAR -> new char[length];
            case SHORT -> new short[length];
            case INT -> new int[length];
            case LONG -> new long[length];
            case FLOAT -> new float[length];
            case DOUBLE -> new double[length];
            default -> new byte[length];
        };
        whole(array, memory, kind).unpack(memory, 0, memory.byteSize());
        return array;
    }

    private static Items whole(Object array, MemorySegment memory, Basic kind) throws MPIException {
        return Items.of(array, 0, memory.byteSize() / kind.size * kind.size, MPI.BYTE, true);
    }
}
