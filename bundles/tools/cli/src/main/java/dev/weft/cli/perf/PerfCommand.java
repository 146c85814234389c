package dev.weft.cli.perf;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Progress;
import dev.weft.api.Threading;
import dev.weft.embed.Weft;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

/** The options of {@code weft perf}, and the choice of role that they make. */
@Command(
        name = "perf",
        description = "Measures latency, message rate and bandwidth between two JVMs.",
        sortOptions = false,
        sortSynopsis = false,
        abbreviateSynopsis = true,
        footer = {
            "%nExamples:",
            "  weft perf",
            "  weft perf -p shm -t stream -S 1m --buffers fabric",
            "  weft perf -p tcp -t stream -S 64 --verify --duration 20 --json",
            "  weft perf -p mpi -t allreduce -S 8,1m",
            "  weft perf --listen 10.0.0.1:7000     on one host",
            "  weft perf --connect 10.0.0.1:7000    on the other"
        })
public final class PerfCommand implements Callable<Integer> {
    @Option(
            names = {"-p", "--provider"},
            split = ",",
            paramLabel = "NAME",
            description = "Default: shm,tcp; tcp alone between hosts. mpi measures through the mpi package.")
    List<String> providers = new ArrayList<>();

    @Option(
            names = {"-t", "--test"},
            paramLabel = "WORKLOAD",
            description = "latency, stream, match, write, atomic or allreduce. Default: the first two.")
    @Nullable
    Workload workload;

    @Option(
            names = {"-S", "--size"},
            split = ",",
            paramLabel = "BYTES",
            converter = Sizes.class,
            description = "Such as 8, 4k or 1MiB.")
    List<Long> sizes = new ArrayList<>();

    @Option(
            names = {"-I", "--iterations"},
            paramLabel = "COUNT",
            description = "Iterations to time, after warming up.")
    @Nullable
    Long iterations;

    @Option(names = "--duration", paramLabel = "SECONDS", description = "Time to measure for instead. Default: 0.5.")
    @Nullable
    Double seconds;

    @Option(names = "--buffers", paramLabel = "KIND", description = "native (default), direct, heap or fabric.")
    BufferKind buffers = BufferKind.NATIVE;

    @Option(names = "--threading", paramLabel = "MODEL", description = "domain (default here) or safe.")
    Threading threading = Threading.DOMAIN;

    @Option(names = "--progress", paramLabel = "MODEL", description = "manual (default here) or automatic.")
    Progress progress = Progress.MANUAL;

    @Option(names = "--verify", description = "Check every byte and the order of messages.")
    boolean verify;

    @Option(names = "--warm-all", description = "First run every provider and buffer kind in the same JVMs.")
    boolean warmAll;

    @Option(names = "--json", description = "Print one JSON line for each result.")
    boolean json;

    @Option(
            names = "--timeline",
            description =
                    "Print JSON, with pairs of the seconds so far and the operations a second in the last tenth of one.")
    boolean timeline;

    @Option(
            names = "--listen",
            paramLabel = "[HOST:]PORT",
            converter = HostAndPort.class,
            description = "Serve one client. The default host is loopback.")
    @Nullable
    InetSocketAddress listen;

    @Option(
            names = "--connect",
            paramLabel = "[HOST:]PORT",
            converter = HostAndPort.class,
            description = "Measure against a server, which follows this side's options.")
    @Nullable
    InetSocketAddress connect;

    /** With --listen: the leader started this process, and will report its failures. */
    @Option(names = LocalFollower.OPTION, hidden = true)
    boolean spawned;

    @Spec
    @Nullable
    CommandSpec spec;

    /** One line for a failure. */
    public static String describe(Throwable failure) {
        return Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        check(listen == null || connect == null, "give --listen or --connect, not both");
        check(iterations == null || seconds == null, "give --iterations or --duration, not both");
        check(iterations == null || iterations > 0, "--iterations must be at least 1, not " + iterations);
        check(
                seconds == null || (seconds > 0 && seconds < 1e9),
                "--duration must be above 0 and below 1e9, not " + seconds);
        sizes.forEach(size -> check(
                size <= buffers.largest(),
                "a " + Plan.spell(buffers) + " buffer holds at most " + buffers.largest() + " bytes, not " + size));
        check(
                workload != Workload.ATOMIC || sizes.stream().allMatch(size -> size == Long.BYTES),
                "an atomic has the size 8");
        ParseResult given = requireNonNull(spec).commandLine().getParseResult();
        check(!providers.isEmpty() || !given.hasMatchedOption("-p"), "--provider names no provider");
        check(!sizes.isEmpty() || !given.hasMatchedOption("-S"), "--size names no size");
        if (listen != null) {
            check(
                    spawned || given.matchedOptionsSet().size() == 1,
                    "--listen takes no other option; give them to the client");
            return Follower.serve(listen, spawned);
        }
        if (workload == Workload.ALLREDUCE || providers.stream().anyMatch(PerfCommand::isMpi)) {
            measureMpi();
            return 0;
        }
        try (Weft weft = Weft.start();
                LocalFollower local = connect == null ? new LocalFollower() : null;
                Control control = Control.connect(local != null ? local.address() : requireNonNull(connect))) {
            lead(new Leader(weft.registry(), control), control.isLocal());
        }
        return 0;
    }

    private void measureMpi() throws InterruptedException {
        check(providers.stream().allMatch(PerfCommand::isMpi), "mpi is measured alone, and only it has allreduce");
        check(workload == null || !workload.isOneSided(), "mpi has the workloads latency, stream, match and allreduce");
        check(
                workload != Workload.ALLREDUCE || sizes.stream().allMatch(size -> size % Double.BYTES == 0),
                "an allreduce's size is a multiple of 8");
        check(sizes.stream().allMatch(size -> size <= Integer.MAX_VALUE), "mpi's messages here are below 2 GiB");
        check(
                connect == null && !warmAll && progress == Progress.MANUAL && buffers != BufferKind.FABRIC,
                "mpi takes none of --connect, --warm-all, --progress automatic and --buffers fabric");
        MpiRank.launch(plans(MpiRank.PROVIDER).toList(), iterations, duration(), json, timeline);
    }

    private static boolean isMpi(String provider) {
        return provider.strip().equalsIgnoreCase(MpiRank.PROVIDER);
    }

    private Duration duration() {
        return Duration.ofNanos((long) (Objects.requireNonNullElse(seconds, 0.5) * 1e9));
    }

    private void lead(Leader leader, boolean sameHost) throws IOException, InterruptedException {
        List<String> available = sameHost ? List.of("shm", "tcp") : List.of("tcp");
        List<Plan> plans = (providers.isEmpty() ? available : providers)
                .stream().flatMap(this::plans).toList();
        plans.forEach(leader::checkOffered);
        Report report = new Report(json || timeline, timeline, plans.size());
        if (warmAll) {
            report.warming();
            leader.warmEverything(available, threading, progress);
        }
        for (Plan plan : plans) {
            report.starting(plan);
            report.add(leader.measure(plan, iterations, duration()));
        }
        leader.finish();
    }

    private Stream<Plan> plans(String provider) {
        return (workload != null ? Stream.of(workload) : Stream.of(Workload.LATENCY, Workload.STREAM))
                .flatMap(test -> sizesFor(test).stream()
                        .map(size -> new Plan(provider.strip(), test, size, buffers, threading, progress, verify)));
    }

    private List<Long> sizesFor(Workload test) {
        if (!sizes.isEmpty()) {
            return sizes;
        }
        return workload == null && test == Workload.STREAM ? List.of(8L, 4L << 10, 64L << 10, 1L << 20) : List.of(8L);
    }

    private void check(boolean holds, String complaint) {
        if (!holds) {
            throw new ParameterException(requireNonNull(spec).commandLine(), complaint);
        }
    }
}
