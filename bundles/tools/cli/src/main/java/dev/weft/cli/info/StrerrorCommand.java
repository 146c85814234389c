package dev.weft.cli.info;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** {@code fi_strerror}. */
@Command(name = "strerror", description = "Says what an error number means, as fi_strerror does.")
public final class StrerrorCommand implements Runnable {
    /** The numbers below this are the system's. */
    private static final int FIRST_OF_LIBFABRIC = 256;

    private static final List<String> MEANINGS = List.of(
            "Unspecified error",
            "Provided buffer is too small",
            "Operation not permitted in current state",
            "Error available",
            "Flags not supported",
            "Missing or unavailable event queue",
            "Invalid resource domain",
            "Missing or unavailable completion queue",
            "CRC error",
            "Truncation error",
            "Required key not available",
            "Missing or unavailable address vector",
            "Queue has been overrun",
            "Receiver not ready, no receive buffers available",
            "Memory registration limit exceeded",
            "Host unreacheable due to firewall"); // spelt as C spells it

    @Parameters(
            paramLabel = "NUMBER",
            converter = Decoder.class,
            description = "Decimal, hexadecimal after 0x or octal after 0. Its sign is ignored.")
    int number;

    @Override
    public void run() {
        long index = Math.abs((long) number) - FIRST_OF_LIBFABRIC;
        System.out.println(
                index < 0 ? ofSystem(Math.abs(number)) : MEANINGS.get(index < MEANINGS.size() ? (int) index : 0));
    }

    @SuppressWarnings("restricted")
    private static String ofSystem(int number) {
        Linker linker = Linker.nativeLinker();
        MethodHandle strerror = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("strerror"), FunctionDescriptor.of(ADDRESS, JAVA_INT));
        try {
            return ((MemorySegment) strerror.invokeExact(number))
                    .reinterpret(Integer.MAX_VALUE)
                    .getString(0);
        } catch (Throwable thrown) {
            throw new AssertionError(thrown);
        }
    }

    static final class Decoder implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            try {
                return Integer.decode(text.strip());
            } catch (NumberFormatException _) {
                throw new TypeConversionException("'" + text + "' is no error number, such as 61, -61 or 0x3d");
            }
        }
    }
}
