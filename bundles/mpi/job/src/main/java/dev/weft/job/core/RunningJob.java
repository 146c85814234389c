package dev.weft.job.core;

import dev.weft.api.DomainMemory;
import dev.weft.api.FabricException;
import dev.weft.api.RegionOptions;
import dev.weft.api.Registry;
import dev.weft.job.Access;
import dev.weft.job.Exposure;
import dev.weft.job.Job;
import dev.weft.job.Messages;
import dev.weft.job.Ports;
import dev.weft.job.launch.Launch;
import dev.weft.job.launch.Nodes;
import dev.weft.job.select.Components;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A job from the end of its start-up to the end of its close. */
final class RunningJob implements Job {
    /** Once every rank is closing, a send that stands still for this long has no receive. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final Registry registry;
    private final Launch launch;
    private final int[] nodes;
    private final Components.Winner<Network> winner;
    private final Network network;
    private final Lane first;
    private final Waiter waiter;
    private final Postman postman;
    private final Harbour harbour;
    private final Runnable afterwards;
    private final AtomicBoolean closed = new AtomicBoolean();

    RunningJob(
            Registry registry,
            Launch launch,
            int[] nodes,
            Components.Winner<Network> winner,
            Waiter waiter,
            Harbour harbour,
            Runnable afterwards) {
        this.registry = registry;
        this.launch = launch;
        this.nodes = nodes;
        this.winner = winner;
        this.waiter = waiter;
        this.harbour = harbour;
        this.afterwards = afterwards;
        network = winner.opened();
        first = network.lanes[0];
        postman = new Postman(network.lanes);
    }

    @Override
    public int rank() {
        return launch.rank();
    }

    @Override
    public int size() {
        return nodes.length;
    }

    @Override
    public int application() {
        return launch.application();
    }

    @Override
    public int node(int process) {
        return process < nodes.length ? nodes[process] : -1;
    }

    @Override
    public String host() {
        return Nodes.hostName();
    }

    @Override
    public Registry registry() {
        return registry;
    }

    @Override
    public Messages messages() {
        return postman;
    }

    @Override
    public Ports ports() {
        return harbour;
    }

    @Override
    public Exposure expose(MemorySegment memory) {
        return first.locked(() -> first.exposures.open(memory, RegionOptions.READ_WRITE));
    }

    @Override
    public Access openAccess() {
        return new OpenAccess(first, network.outlets, waiter);
    }

    @Override
    public DomainMemory allocate(long size) {
        DomainMemory memory = first.locked(() -> first.domain.allocate(size));
        return new DomainMemory() {
            @Override
            public MemorySegment segment() {
                return memory.segment();
            }

            @Override
            public void close() {
                first.lockedRun(memory::close);
            }
        };
    }

    @Override
    public ByteBuffer allocateBuffer(int size) {
        return first.domain.allocateBuffer(size);
    }

    @Override
    public int progress() {
        return waiter.progress();
    }

    @Override
    public int pause(int idle) {
        return waiter.pause(idle);
    }

    @Override
    public void abort(int status, String reason) {
        System.out.flush();
        System.err.println("weft: rank " + rank() + " aborts the job: " + Startup.printable(reason));
        launch.abort((status & 0xFF) == 0 ? 1 : status & 0xFF);
    }

    /** Connects to every rank on every lane, all at once. */
    void connectAll() {
        Stream.of(network.lanes)
                .flatMap(lane -> others().mapToObj(rank -> ping(lane, rank)))
                .toList()
                .forEach(this::require);
        waiter.during(launch::barrier);
    }

    /** Ranks make progress through both barriers, so that none leaves while another needs it. */
    @Override
    public void finish() {
        if (closed.getAndSet(true)) {
            return;
        }
        try {
            harbour.closeAll();
            waiter.during(launch::barrier);
            drain();
            if (!winner.plan().bulkDisconnect()) {
                Stream.of(network.lanes).forEach(lane -> others().forEach(rank -> require(ping(lane, rank))));
            }
            waiter.during(launch::finish);
        } finally {
            network.close();
            winner.component().close();
            afterwards.run();
        }
    }

    private void drain() {
        long left = outgoing();
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        for (int idle = 0; left > 0 && System.nanoTime() - deadline < 0; ) {
            idle = waiter.pause(idle);
            if (idle == 0) {
                left = outgoing();
                deadline = System.nanoTime() + PATIENCE.toNanos();
            }
        }
        if (outgoing() > 0) {
            System.err.println("weft: rank " + rank() + " ends with " + outgoing() + " sends that nobody has received");
        }
    }

    private long outgoing() {
        return Stream.of(network.lanes)
                .mapToLong(lane -> lane.locked(lane.ops::outgoing))
                .sum();
    }

    private IntStream others() {
        return IntStream.range(1, size()).map(step -> (rank() + step) % size());
    }

    private static Op ping(Lane lane, int rank) {
        return lane.control.signal(Header.Kind.PING, lane.peers.destination(rank));
    }

    private void require(Op op) {
        FabricException error = waiter.outcome(op);
        if (error != null) {
            throw error;
        }
    }
}
