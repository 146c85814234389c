package dev.weft.job.core;

import static java.util.stream.Collectors.joining;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Registry;
import dev.weft.job.Job;
import dev.weft.job.TransportComponent;
import dev.weft.job.Variables;
import dev.weft.job.launch.Launch;
import dev.weft.job.select.Choice;
import dev.weft.job.select.Components;
import dev.weft.job.select.Selection;
import dev.weft.job.select.Tuning;
import java.io.PrintStream;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes one rank from its launcher to a running job. */
public final class Startup {
    private static final Path RDMA_DEVICES = Path.of("/sys/class/infiniband");
    private static final Pattern HARDWARE = Pattern.compile("verbs|ucx|efa|psm|opx|cxi|usnic");

    private final Launch launch;
    private final Variables variables;
    private final Registry registry;
    private final boolean threadSafe;
    private final Tuning tuning;
    private final int[] nodes;
    private final @Nullable String localHost;
    /** What only rank 0 says aloud. It may explain why this rank differs. */
    private final List<String> remarks = new ArrayList<>();

    private PrintStream out = System.out;
    private PrintStream err = System.err;
    private Path rdmaDevices = RDMA_DEVICES;

    public Startup(Launch launch, Variables variables, Registry registry, boolean threadSafe) {
        this.launch = launch;
        this.variables = variables;
        this.registry = registry;
        this.threadSafe = threadSafe;
        tuning = Tuning.of(variables);
        nodes = launch.nodes();
        String named = variables.text("WEFT_JOB_HOST");
        localHost = named == null && launch.isLocal()
                ? InetAddress.getLoopbackAddress().getHostAddress()
                : named;
    }

    /** Sends all that rank 0 says to one stream, and looks for RDMA devices in another folder. */
    public Startup within(PrintStream stream, Path devices) {
        out = stream;
        err = stream;
        rdmaDevices = devices;
        return this;
    }

    /** Returns the job, which runs {@code afterwards} when it has closed. */
    public Job start(List<TransportComponent> components, Runnable afterwards) {
        boolean late = tuning.namedVector() && launch.rank() > 0; // rank 0 makes the vector that the others open
        if (late) {
            launch.barrier();
        }
        Components.Winner<Network> winner = choose(components);
        try {
            if (launch.rank() == 0) {
                launch.put("choice", describe(winner));
                report(winner.opened());
            }
            if (!late) {
                launch.barrier();
            }
            agree(describe(winner));
            return connect(winner, afterwards);
        } catch (RuntimeException e) {
            winner.opened().close();
            winner.component().close();
            throw e;
        }
    }

    private Components.Winner<Network> choose(List<TransportComponent> components) {
        TransportComponent.Situation situation =
                new TransportComponent.Situation(registry, variables, launch.size(), localHost, this::say);
        long neighbours = IntStream.range(0, nodes.length).filter(this::isNear).count();
        Selection.Reach reach = neighbours == nodes.length
                ? Selection.Reach.THIS_HOST
                : neighbours == 1 ? Selection.Reach.OTHER_HOSTS : Selection.Reach.BOTH;
        String name = "FI_NAMED_AV_" + launch.application() + "."
                + Integer.toHexString(launch.name().hashCode());
        Network.NamedVector wish = tuning.namedVector() && reach == Selection.Reach.THIS_HOST
                ? new Network.NamedVector(name, launch.rank() == 0)
                : null;
        return Components.choose(
                components,
                situation,
                plan -> new Selection<>(
                                situation,
                                tuning,
                                plan,
                                reach,
                                choice -> Network.open(registry, choice, launch.size(), threadSafe, wish))
                        .open());
    }

    private String describe(Components.Winner<Network> winner) {
        return winner.name() + " on " + winner.opened().choice.signature()
                + (winner.plan().bulkConnect() ? ", with bulk connect" : "")
                + (tuning.rootsOnly() ? ", through node roots" : "")
                + (tuning.namedVector() ? ", with a named address vector" : "");
    }

    private void agree(String own) {
        String first = launch.get("choice");
        if (!first.equals(own)) {
            throw new FabricException(
                    ErrorCode.PROTOCOL,
                    "the ranks disagree: rank " + launch.rank() + " chose " + own + ", but rank 0 chose "
                            + printable(first)
                            + remarks.stream().map(remark -> "; it " + remark).collect(joining()));
        }
    }

    private Job connect(Components.Winner<Network> winner, Runnable afterwards) {
        Network network = winner.opened();
        Waiter waiter = new Waiter(network.lanes, threadSafe);
        Letters letters = new Letters(network.lanes[0], waiter);
        Directory directory = new Directory(network);
        Card own = Card.own(network.addresses);
        Introductions introductions = new Introductions(launch, nodes, network, letters, own);
        introductions.publish();
        launch.barrier();
        long rivals = launch.size();
        if (network.hasNamedVector() && launch.rank() > 0) {
            launch.barrier();
            Stream.of(network.lanes)
                    .forEach(lane -> IntStream.range(0, launch.size()).forEach(lane.peers::add));
        } else {
            introductions.collect().forEach(directory::admit);
            rivals = directory.countSeated(own.seat(), this::isNear);
            if (tuning.rootsOnly() && !tuning.namedVector()) {
                waiter.during(launch::barrier);
            } else {
                launch.barrier();
            }
        }
        if (rivals <= Runtime.getRuntime().availableProcessors()) {
            waiter.haveOwnCore();
        }
        RunningJob job = new RunningJob(
                registry, launch, nodes, winner, waiter, new Harbour(network, directory, letters, waiter), afterwards);
        if (winner.plan().bulkConnect()) {
            job.connectAll();
        }
        return job;
    }

    private boolean isNear(int rank) {
        return nodes[rank] == nodes[launch.rank()];
    }

    private void report(Network network) {
        Choice choice = network.choice;
        String provider = choice.offer().provider();
        if (tuning.dump()) {
            out.println(choice.dump());
        }
        if (!choice.hasSecret()) {
            say("this job runs on " + provider
                    + " without ofi_link's secret, so whoever reaches its addresses can send to it");
        }
        if (tuning.namedVector() && !network.hasNamedVector()) {
            say("there is no named address vector for this job on " + provider + ", so each rank fills its own");
        }
        String[] devices = rdmaDevices.toFile().list();
        if (devices != null
                && devices.length > 0
                && !HARDWARE.matcher(provider + " " + network.addresses.getFirst())
                        .find()) {
            say("the RDMA device " + Stream.of(devices).sorted().collect(joining(", ")) + " is present, but " + provider
                    + " does not use it; see weft info --why, or try --mca mtl mxm");
        }
    }

    private void say(String news) {
        if (news.startsWith("skips ")) {
            remarks.add(printable(news));
        }
        if (launch.rank() == 0) {
            err.println("weft: " + printable(news));
        }
    }

    static String printable(String text) {
        return text.replaceAll("\\p{Cntrl}+", " ");
    }
}
