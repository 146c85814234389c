package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Flags;
import dev.weft.standalone.CLink.Stack;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Atomics between Weft and unmodified C libfabric. Each side does the other's arithmetic, and the two must agree. */
@Timeout(60)
@SuppressWarnings("EnumOrdinal") // the API promises that they are libfabric's numbers
class LibfabricAtomicsIT {
    private static final int COUNT = 6;

    // Both sides lay their memory out alike.
    private static final int OPERANDS = 0;
    private static final int COMPARED = 64;
    private static final int RESULTS = 128;
    private static final int TARGET = 192;
    private static final int END = 256;

    /** The rxd of 1.17 can complete a fetch without its results, also against itself. */
    static Stream<Arguments> stacks() throws InterruptedException {
        List<Object> faulty = CLibrary.SYSTEM.isOld() ? List.of(CLibrary.SYSTEM, CLink.Stack.RXD) : List.of();
        return CLink.rows(stack -> stack.atomic)
                .filter(row -> !List.of(row.get()).equals(faulty));
    }

    @ParameterizedTest
    @MethodSource("stacks")
    void everyOperationOnEveryTypeGivesWhatCGives(CLibrary library, Stack stack) throws Exception {
        try (CLink link = new CLink(library, stack, true, false)) {
            for (AtomicOperation operation : AtomicOperation.values()) {
                for (AtomicType type : AtomicType.values()) {
                    if (!operation.suits(type)) {
                        continue;
                    }
                    crossOver(link, operation.compares() ? "compare" : "fetch", operation, type);
                    if (!operation.compares() && operation != AtomicOperation.READ) {
                        crossOver(link, "atomic", operation, type);
                    }
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("stacks")
    void cAddsToSeveralSegmentsByAddress(CLibrary library, Stack stack) throws Exception {
        try (CLink link = new CLink(library, stack, false, true)) {
            link.memory.copyFrom(MemorySegment.ofArray(new long[] {10, 20, 30, 40, 50}));
            link.c.memory().copyFrom(MemorySegment.ofArray(new long[] {1, 2, 3}));
            long base = link.region.address();

            link.c.tell(
                    "fetch",
                    OPERANDS,
                    3,
                    0,
                    AtomicOperation.SUM.ordinal(),
                    AtomicType.INT64.ordinal(),
                    0,
                    RESULTS,
                    link.region.key(),
                    base + 24,
                    2,
                    base + 8,
                    1);
            link.c.done(CPeer.FI_READ);

            assertThat(link.memory.asSlice(0, 40).toArray(ValueLayout.JAVA_LONG))
                    .containsExactly(10, 23, 30, 41, 52);
            assertThat(link.c.memory().asSlice(RESULTS, 24).toArray(ValueLayout.JAVA_LONG))
                    .containsExactly(40, 50, 20);
        }
    }

    /** From equal memories, each side applies the same atomic to the other. */
    private static void crossOver(CLink link, String form, AtomicOperation operation, AtomicType type)
            throws Exception {
        MemorySegment memory = link.memory;
        link.fill(memory, END);
        put(memory, OPERANDS, type, 3, -7, 0, 100, 0, 5);
        put(memory, COMPARED, type, 9, -2, 4, 6, -1, 8);
        put(memory, TARGET, type, 9, 5, -4, 100, 0, 0);
        link.c.memory().copyFrom(memory.asSlice(0, END));
        byte[] before = CLink.bytes(memory, TARGET, (long) COUNT * type.size());
        long key = link.c.key();

        boolean posted = switch (form) {
            case "atomic" ->
                link.endpoint.atomic(operation, type, COUNT, memory, OPERANDS, link.peer, TARGET, key, Flags.NONE, 0);
            case "fetch" ->
                link.endpoint.fetchAtomic(
                        operation,
                        type,
                        COUNT,
                        memory,
                        OPERANDS,
                        memory,
                        RESULTS,
                        link.peer,
                        TARGET,
                        key,
                        Flags.NONE,
                        0);
            default ->
                link.endpoint.compareAtomic(
                        operation,
                        type,
                        COUNT,
                        memory,
                        OPERANDS,
                        memory,
                        COMPARED,
                        memory,
                        RESULTS,
                        link.peer,
                        TARGET,
                        key,
                        Flags.NONE,
                        0);
        };
        assertThat(posted).isTrue();
        link.next().succeeded();
        link.c.tell(
                form,
                OPERANDS,
                COUNT,
                CPeer.FI_DELIVERY_COMPLETE,
                operation.ordinal(),
                type.ordinal(),
                COMPARED,
                RESULTS,
                link.region.key(),
                TARGET,
                COUNT);
        link.c.done(0);

        String what = form + " " + operation + " " + type;
        assertThat(CLink.bytes(memory, 0, END)).as(what).isEqualTo(CLink.bytes(link.c.memory(), 0, END));
        if (!form.equals("atomic")) {
            assertThat(CLink.bytes(memory, RESULTS, before.length)).as(what).isEqualTo(before);
        }
        assertThat(Arrays.equals(CLink.bytes(memory, TARGET, before.length), before))
                .as("%s changes nothing", what)
                .isEqualTo(operation == AtomicOperation.READ);
    }

    private static void put(MemorySegment memory, int offset, AtomicType type, int... values) {
        ByteBuffer elements = memory.asSlice(offset).asByteBuffer().order(ByteOrder.nativeOrder());
        for (int value : values) {
            switch (type) {
                case INT8, UINT8 -> elements.put((byte) value);
                case INT16, UINT16 -> elements.putShort((short) value);
                case INT32, UINT32 -> elements.putInt(value);
                case INT64, UINT64 -> elements.putLong(value);
                case FLOAT -> elements.putFloat(value / 4f);
                case DOUBLE -> elements.putDouble(value / 4d);
            }
        }
    }
}
