package dev.weft.cli.perf;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.weft.api.Threading;
import dev.weft.cli.Jvm;
import dev.weft.cli.run.RunCommand;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import mpi.MPI;
import mpi.MPIException;
import org.jspecify.annotations.Nullable;

/** One of the two ranks of {@code weft perf -p mpi}. Rank 0 keeps the time, and tells rank 1 how much to play. */
public final class MpiRank {
    static final String PROVIDER = "mpi";

    private static final int ORDER_TAG = 30_001;
    private static final int OPTIONS = 4;

    private MpiRank() {}

    /** Runs the job in JVMs like this one, and exits with its status. */
    static void launch(List<Plan> plans, @Nullable Long iterations, Duration duration, boolean json, boolean timeline)
            throws InterruptedException {
        List<String> words = new ArrayList<>(List.of(System.getProperty("java.class.path")));
        words.addAll(Jvm.same());
        words.addAll(List.of("--", "-n", "2", MpiRank.class.getName()));
        Stream.of(requireNonNullElse(iterations, 0L), duration, json, timeline)
                .forEach(option -> words.add(option.toString()));
        plans.forEach(
                plan -> words.add(Stream.of(plan.encode()).map(String::valueOf).collect(joining(","))));
        RunCommand.main(words.toArray(String[]::new));
    }

    public static void main(String[] arguments) throws MPIException, IOException, InterruptedException {
        long iterations = Long.parseLong(arguments[0]);
        boolean timeline = Boolean.parseBoolean(arguments[3]);
        List<Plan> plans = Stream.of(arguments)
                .skip(OPTIONS)
                .map(plan -> Plan.decode(List.of(plan.split(",", -1))))
                .toList();
        Report report = new Report(Boolean.parseBoolean(arguments[2]) || timeline, timeline, plans.size());
        MPI.InitThread(
                arguments, plans.getFirst().threading() == Threading.DOMAIN ? MPI.THREAD_SINGLE : MPI.THREAD_MULTIPLE);
        int rank = MPI.COMM_WORLD.getRank();
        for (Plan plan : plans) {
            try (Arena arena = Arena.ofShared();
                    Affinity _ = Affinity.pin(rank)) {
                MpiPlayer player = new MpiPlayer(plan, rank, arena);
                if (rank == 0) {
                    report.starting(plan);
                    report.add(Timing.measure(
                            plan, lead(player), iterations == 0 ? null : iterations, Duration.parse(arguments[1])));
                    tell(0);
                } else {
                    follow(player);
                }
            }
        }
        MPI.Finalize();
    }

    private static Timing.Pair lead(MpiPlayer player) {
        return new Timing.Pair() {
            @Override
            public Round play(long iterations) {
                tell(iterations);
                return Round.play(player::play, iterations)
                        .withOtherSide(
                                LongStream.of(hear(1)).mapToObj(Long::toString).toList());
            }

            @Override
            public void sample(long iterations, LongConsumer nanos) {
                tell(iterations);
                player.sample(iterations, nanos);
                hear(1);
            }
        };
    }

    private static void follow(MpiPlayer player) {
        for (long iterations; (iterations = hear(0)[0]) > 0; ) {
            tell(Stream.of(Round.play(player::play, iterations).encode())
                    .mapToLong(Long.class::cast)
                    .toArray());
        }
    }

    private static void tell(long... numbers) {
        try {
            MPI.COMM_WORLD.send(numbers, numbers.length, MPI.LONG, 1 - MPI.COMM_WORLD.getRank(), ORDER_TAG);
        } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    private static long[] hear(int other) {
        long[] numbers = new long[Round.NONE.encode().length];
        try {
            MPI.COMM_WORLD.recv(numbers, numbers.length, MPI.LONG, other, ORDER_TAG);
        } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
        return numbers;
    }
}
