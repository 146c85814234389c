package dev.weft.standalone.ranks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/**
 * Runs every check of the named classes on each rank of one job, since a job costs a JVM for each rank. A check is a public method
 * with no parameters, and rank 0 prints the name of each that all ranks passed.
 */
public class Ranks {
    static final Intracomm WORLD = MPI.COMM_WORLD;

    final int rank;
    final int size;
    final int next;
    final int previous;

    Ranks() throws MPIException {
        rank = WORLD.getRank();
        size = WORLD.getSize();
        next = (rank + 1) % size;
        previous = (rank + size - 1) % size;
    }

    /** The arguments are the thread level and simple names of classes. */
    public static void main(String[] args) throws Exception {
        MPI.InitThread(args, Integer.parseInt(args[0]));
        for (String name : List.of(args).subList(1, args.length)) {
            Class<?> type = Class.forName(Ranks.class.getPackageName() + "." + name);
            for (Method check : checks(type)) {
                check.invoke(type.getDeclaredConstructor().newInstance());
                WORLD.barrier();
                if (WORLD.getRank() == 0) {
                    System.out.println(check.getName());
                }
            }
        }
        MPI.Finalize();
        assertThat(MPI.isFinalized()).isTrue();
        refused(MPI.ERR_OTHER, "Finalize has been called", WORLD::barrier);
    }

    public static List<Method> checks(Class<?> type) {
        return Stream.of(type.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()))
                .sorted(Comparator.comparing(method -> method.getName()))
                .toList();
    }

    static void refused(int errorClass, String text, ThrowingCallable call) {
        assertThatThrownBy(call)
                .hasMessageContaining(text)
                .isInstanceOfSatisfying(
                        MPIException.class, e -> assertThat(e.getErrorClass()).isEqualTo(errorClass));
    }

    static int[] ints(int count, IntUnaryOperator value) {
        return IntStream.range(0, count).map(value).toArray();
    }

    static Datatype committed(Datatype type) throws MPIException {
        type.commit();
        return type;
    }

    /** One {@code int} in every two. */
    static Datatype spaced() throws MPIException {
        return committed(Datatype.createResized(MPI.INT, 0, 2 * Integer.BYTES));
    }

    /** The values as {@link #spaced} has them, with -1 between. */
    static int[] spread(int... values) {
        return ints(2 * values.length, i -> i % 2 == 0 ? values[i / 2] : -1);
    }

    static int[] blank(int count) {
        return ints(count, _ -> -1);
    }
}
