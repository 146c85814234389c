package dev.weft.standalone;

import static java.util.Objects.requireNonNull;

import dev.weft.job.Job;
import dev.weft.job.TransportComponent;
import dev.weft.job.Variables;
import dev.weft.job.core.Startup;
import dev.weft.job.launch.Launch;
import dev.weft.job.select.MxmComponent;
import dev.weft.job.select.OfiComponent;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;

/** A job whose ranks are threads of this JVM, on loopback. */
final class Crew {
    final Map<String, String> store = new ConcurrentHashMap<>();
    final Spy spy = new Spy(Platform.registry());
    List<TransportComponent> components = List.of(new OfiComponent(), new MxmComponent());
    Path rdmaDevices = Path.of("no-such-folder");
    boolean threadSafe;

    private final ByteArrayOutputStream said = new ByteArrayOutputStream();
    private final String name = UUID.randomUUID().toString();
    private final String settings;
    private final int[] nodes;
    private final Phaser barrier;

    interface Work {
        void run(Job job) throws Exception;
    }

    /**
     * Settings are {@code NAME=VALUE} words. A name that starts with {@code _} gets {@code MPIR_CVAR_CH4_OFI} in front,
     * {@code PROVIDER} is short for {@code MPIR_CVAR_OFI_USE_PROVIDER}, and {@code 1:NAME} is for rank 1 alone.
     */
    Crew(String settings, int... nodes) {
        this.settings = settings;
        this.nodes = nodes.length == 0 ? new int[2] : nodes;
        barrier = new Phaser(this.nodes.length);
    }

    String said() {
        return said.toString(StandardCharsets.UTF_8);
    }

    Crew start() throws Exception {
        return run(_ -> {});
    }

    /** Runs the work on each rank, and throws what the first to fail has thrown. */
    Crew run(Work work) throws Exception {
        ExecutorService threads =
                Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());
        ExecutorCompletionService<Object> ranks = new ExecutorCompletionService<>(threads);
        for (int rank = 0; rank < nodes.length; rank++) {
            Startup startup = new Startup(new Seat(rank), variables(rank), spy.registry, threadSafe)
                    .within(new PrintStream(said, true, StandardCharsets.UTF_8), rdmaDevices);
            var _ = ranks.submit(() -> {
                Job job = startup.start(components, () -> {});
                work.run(job);
                job.finish();
                return job;
            });
        }
        threads.shutdown();
        try {
            for (int left = nodes.length; left > 0; left--) {
                requireNonNull(
                                ranks.poll(Integer.getInteger("weft.conformance.patience", 60), TimeUnit.SECONDS),
                                "a rank is stuck")
                        .get();
            }
            return this;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw (Exception) e.getCause();
        } finally {
            barrier.forceTermination();
            spy.closeFabrics();
        }
    }

    private Variables variables(int rank) {
        Map<String, String> values = new HashMap<>();
        for (String word : settings.split(" +", -1)) {
            String[] parts = word.replaceFirst("^" + rank + ":", "").split("=", 2);
            if (parts.length == 2) {
                values.put(
                        parts[0].replaceFirst("^_", "MPIR_CVAR_CH4_OFI_")
                                .replaceFirst("^PROVIDER", "MPIR_CVAR_OFI_USE_PROVIDER"),
                        parts[1]);
            }
        }
        return new Variables(values);
    }

    private final class Seat implements Launch {
        private final int rank;

        Seat(int rank) {
            this.rank = rank;
        }

        @Override
        public int rank() {
            return rank;
        }

        @Override
        public int size() {
            return nodes.length;
        }

        @Override
        public int application() {
            return 0;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public boolean isLocal() {
            return true;
        }

        @Override
        public int[] nodes() {
            return nodes;
        }

        @Override
        public void put(String key, String value) {
            store.put(key, value);
        }

        @Override
        public String get(String key) {
            spy.note("get " + key);
            return requireNonNull(store.get(key), key);
        }

        @Override
        public void barrier() {
            if (barrier.arriveAndAwaitAdvance() < 0) {
                throw new IllegalStateException("another rank has failed");
            }
        }

        @Override
        public void abort(int status) {
            throw new AssertionError("abort " + status);
        }

        @Override
        public void finish() {
            barrier();
        }
    }
}
