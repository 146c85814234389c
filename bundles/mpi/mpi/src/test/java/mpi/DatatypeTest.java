package mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DatatypeTest {
    private static final int ORIGIN = 1 << 19;

    /** A datatype as the standard defines it: the place and size of every primitive value. */
    private record Model(Datatype type, List<int[]> values, long extent) {}

    @Test
    void nestedTypesPackAndUnpackAsTheirTypeMapsSay() throws MPIException {
        Random random = new Random(8);
        byte[] source = new byte[2 * ORIGIN];
        random.nextBytes(source);
        for (int round = 0; round < 300; round++) {
            Model model = randomType(random, 3);
            model.type.commit();
            int count = random.nextInt(4);
            int[] places = IntStream.range(0, count)
                    .flatMap(item -> model.values.stream()
                            .flatMapToInt(value -> IntStream.range(0, value[1])
                                    .map(i -> (int) (ORIGIN + item * model.extent + value[0] + i))))
                    .toArray();
            byte[] expected = new byte[places.length], packed = new byte[places.length];
            byte[] expectedTarget = new byte[source.length], target = new byte[source.length];
            int cut = random.nextInt(places.length + 1);
            for (int i = 0; i < places.length; i++) {
                expected[i] = source[places[i]];
                if (i < cut) {
                    expectedTarget[places[i]] = expected[i];
                }
            }

            Items items = Items.of(MPI.slice(source, ORIGIN), count, model.type, false);
            items.pack(MemorySegment.ofArray(packed), 0);
            Items.of(MPI.slice(target, ORIGIN), count, model.type, true).unpack(MemorySegment.ofArray(packed), 0, cut);

            assertThat(items.bytes()).isEqualTo(places.length);
            assertThat(packed).as("round %d", round).isEqualTo(expected);
            assertThat(Arrays.mismatch(target, expectedTarget))
                    .as("round %d", round)
                    .isEqualTo(-1);
            assertThat(model.type.layout.extent()).as("round %d", round).isEqualTo(model.extent);
            assertThat(new Status(0, 0, places.length).getElements(model.type)).isEqualTo(count * model.values.size());
        }
    }

    private static Model randomType(Random random, int depth) throws MPIException {
        if (depth == 0) {
            Datatype type = List.of(MPI.BYTE, MPI.SHORT, MPI.INT, MPI.DOUBLE).get(random.nextInt(4));
            return new Model(type, List.of(new int[] {0, (int) type.bytes}), type.bytes);
        }
        Model old = randomType(random, depth - 1);
        int blocks = 1 + random.nextInt(3), length = 1 + random.nextInt(2), stride = random.nextInt(-3, 4);
        int[] lengths = IntStream.generate(() -> length).limit(blocks).toArray();
        int[] strided = IntStream.range(0, blocks).map(i -> i * stride).toArray();
        int[] scattered = random.ints(blocks, -4, 5).toArray();
        return switch (random.nextInt(5)) {
            case 0 -> repeat(Datatype.createContiguous(length, old.type), old, new int[] {0}, 0, length);
            case 1 -> repeat(Datatype.createVector(blocks, length, stride, old.type), old, strided, old.extent, length);
            case 2 -> repeat(Datatype.createHVector(blocks, length, stride, old.type), old, strided, 1, length);
            case 3 -> repeat(Datatype.createIndexed(lengths, scattered, old.type), old, scattered, old.extent, length);
            default -> repeat(Datatype.createHIndexed(lengths, scattered, old.type), old, scattered, 1, length);
        };
    }

    private static Model repeat(Datatype type, Model old, int[] starts, long unit, int length) {
        List<int[]> values = new ArrayList<>();
        for (int start : starts) {
            for (int i = 0; i < length; i++) {
                for (int[] value : old.values) {
                    values.add(new int[] {(int) (start * unit + i * old.extent + value[0]), value[1]});
                }
            }
        }
        int lower = values.stream().mapToInt(value -> value[0]).min().orElseThrow();
        int oldLower = old.values.stream().mapToInt(value -> value[0]).min().orElseThrow();
        long upper = IntStream.of(starts).max().orElseThrow() * unit + oldLower + length * old.extent;
        int alignment = values.getFirst()[1];
        return new Model(type, values, Math.ceilDiv(upper - lower, alignment) * alignment);
    }

    @Test
    void boundsCountElementsOfTheArrayOrBytesOfAStruct() throws MPIException {
        Datatype backwards = Datatype.createVector(3, 1, -2, MPI.INT);
        Datatype padded =
                Datatype.createStruct(new int[] {1, 1}, new int[] {0, 8}, new Datatype[] {MPI.DOUBLE, MPI.BYTE});
        Datatype resized = Datatype.createResized(backwards, 4, 8);

        assertThat(bounds(MPI.DOUBLE)).containsExactly(0, 1, 0, 1, 1);
        assertThat(bounds(MPI.DOUBLE_COMPLEX)).containsExactly(0, 2, 0, 2, 2);
        assertThat(bounds(MPI.SHORT_INT)).containsExactly(0, 8, 0, 8, 6);
        assertThat(bounds(MPI.LONG_INT)).containsExactly(0, 16, 0, 12, 12);
        assertThat(bounds(backwards)).containsExactly(-4, 5, -4, 5, 3);
        assertThat(bounds(padded)).containsExactly(0, 16, 0, 9, 9);
        assertThat(bounds(resized)).containsExactly(1, 2, -4, 5, 3);
        assertThat(bounds(Datatype.createContiguous(2, resized))).containsExactly(1, 4, -4, 7, 6);
        assertThat(bounds(Datatype.createContiguous(0, MPI.INT))).containsOnly(0);
    }

    private static int[] bounds(Datatype type) throws MPIException {
        return new int[] {type.getLb(), type.getExtent(), type.getTrueLb(), type.getTrueExtent(), type.getSize()};
    }

    @Test
    void statusCountsWholeItemsAndTheValuesOfAPart() throws MPIException {
        Status status = new Status(0, 0, 2 * 12 + 8);
        assertThat(status.getCount(MPI.DOUBLE_INT)).isEqualTo(MPI.UNDEFINED);
        assertThat(status.getElements(MPI.DOUBLE_INT)).isEqualTo(5);
        assertThat(new Status(0, 0, 13).getElements(MPI.DOUBLE_INT)).isEqualTo(MPI.UNDEFINED);

        status.setElements(MPI.DOUBLE_INT, 3);
        assertThat(status.getCount(MPI.BYTE)).isEqualTo(20);
        status.setElementsX(MPI.INT, new Count(1L << 40));
        assertThat(status.getCount(MPI.INT)).isEqualTo(MPI.UNDEFINED);
        assertThat(status.getElementsX(MPI.INT).getCount()).isEqualTo(1L << 40);
    }

    @Test
    void negativeDisplacementsReachNoFurtherThanTheAllocation() throws MPIException {
        IntBuffer whole = MPI.newIntBuffer(5).put(new int[] {1, 2, 3, 4, 5});
        Datatype backwards = Datatype.createVector(3, 1, -2, MPI.INT);
        backwards.commit();
        int[] packed = new int[3];

        Items.of(MPI.slice(whole, 4), 1, backwards, false).pack(MemorySegment.ofArray(packed), 0);

        assertThat(packed).containsExactly(5, 3, 1);
        assertThatThrownBy(() -> Items.of(MPI.slice(whole, 3), 1, backwards, false))
                .hasMessageContaining("needs bytes -16 to 4");
    }

    @Test
    void typesThatAreFreedPredefinedOrTooLargeAreRefused() throws MPIException {
        Datatype large =
                Datatype.createContiguous(Integer.MAX_VALUE, Datatype.createContiguous(Integer.MAX_VALUE, MPI.BYTE));
        large.commit();
        assertThat(large.getSize()).isEqualTo(MPI.UNDEFINED);
        assertThatThrownBy(() -> Datatype.createContiguous(8, large)).hasMessageContaining("2^63");
        assertThatThrownBy(() -> Items.of(new byte[1], 8, large, false)).hasMessageContaining("2^63");
        assertThatThrownBy(() -> Datatype.createVector(-3, 1, 1, MPI.INT)).hasMessageContaining("-3");
        assertThatThrownBy(MPI.INT::free).hasMessageContaining("MPI_INT");
        large.free();
        assertThatThrownBy(large::getExtent).hasMessageContaining("freed");
    }

    @Test
    void structFieldsAreReadWhereTheTypeHasThem() throws MPIException {
        Particle particle = new Particle();
        byte[] two = new byte[2 * particle.getExtent()];
        Particle.View second = particle.getData(two, 1);
        second.fill();
        ByteBuffer packed = MPI.newByteBuffer(particle.getType().getSize());

        Items.of(second.getBuffer(), 1, particle.getType(), false).pack(MemorySegment.ofBuffer(packed), 0);

        assertThat(particle.getExtent()).isEqualTo(32);
        assertThat(List.of(packed.getShort(0), packed.getDouble(10), packed.getInt(22)))
                .isEqualTo(List.of((short) 7, 2.5, 9));
        assertThatThrownBy(particle::addInt).isInstanceOf(IllegalStateException.class);
    }

    private static final class Particle extends Struct {
        final int kind = addShort();
        final int place = setOffset(8).addDouble(2);
        final int best;

        Particle() throws MPIException {
            best = addStruct(MPI.int2);
        }

        @Override
        protected View newData() {
            return new View();
        }

        final class View extends Struct.Data {
            void fill() {
                putShort(kind, (short) 7);
                putDouble(place, 1, 2.5);
                Int2.Data pair = getData(MPI.int2, best);
                pair.putIndex(9);
            }
        }
    }

    @Test
    void viewsKeepNoBufferAlive() throws MPIException {
        ByteBuffer buffer = MPI.newByteBuffer(16).position(3).limit(5);
        assertThat(Views.of(buffer).byteSize()).isEqualTo(16);
        WeakReference<ByteBuffer> reference = new WeakReference<>(buffer);
        buffer = null;
        System.gc();
        assertThat(reference.get()).isNull();
    }
}
