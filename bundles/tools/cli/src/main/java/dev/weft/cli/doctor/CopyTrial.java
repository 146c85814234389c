package dev.weft.cli.doctor;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.CompletionQueue;
import dev.weft.api.Domain;
import dev.weft.api.Endpoint;
import dev.weft.api.ErrorCode;
import dev.weft.api.Fabric;
import dev.weft.api.FabricException;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.Registry;
import dev.weft.cli.Jvm;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Sends a long message over shm to a second JVM, which says whether it could copy from this one. */
final class CopyTrial {
    static final String OPTION = "--second";

    private static final String SUBJECT = "cross-process copy";
    private static final String REFUSAL = "copying between processes is not allowed";
    private static final String DONE = "the trial's message has arrived";
    private static final int LENGTH = 1 << 20;
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private CopyTrial() {}

    private record Side(Fabric fabric, AddressVector peers, CompletionQueue queue, Endpoint endpoint) {
        static Side open(Registry registry) {
            Offer offer =
                    registry.offers(Hints.builder().provider("shm").build()).getFirst();
            Fabric fabric = registry.openFabric(offer);
            Domain domain = fabric.openDomain(offer);
            AddressVector peers = domain.openAddressVector();
            CompletionQueue queue = domain.openCompletionQueue();
            return new Side(fabric, peers, queue, domain.openEndpoint(peers, queue));
        }

        void await() throws InterruptedException {
            int ended = queue.await(
                    done -> Optional.ofNullable(done.error()).ifPresent(error -> {
                        throw error;
                    }),
                    PATIENCE);
            if (ended == 0) {
                throw new FabricException(ErrorCode.TIMED_OUT, "a message did not arrive");
            }
        }
    }

    static Finding run(Registry registry, Logs logs) throws IOException, InterruptedException {
        Process second = new ProcessBuilder(Jvm.weft("doctor", OPTION))
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        var _ = CompletableFuture.runAsync(
                second::destroyForcibly, CompletableFuture.delayedExecutor(3 * PATIENCE.toSeconds(), TimeUnit.SECONDS));
        try {
            Side side = Side.open(registry);
            for (String line; (line = second.inputReader().readLine()) != null; ) {
                if (line.startsWith("fi_shm://")) {
                    MemorySegment message = Arena.ofAuto().allocate(LENGTH);
                    side.endpoint.send(message, 0, LENGTH, side.peers.insert(new Address(line)), 0);
                    side.await();
                    logs.add(second.inputReader().lines().toList());
                }
            }
            side.fabric.close();
            return judge(logs);
        } catch (FabricException e) {
            return Finding.fault(SUBJECT, "shm does not work: " + e.getMessage(), "Mend what it names, and try again.");
        } finally {
            second.destroy();
        }
    }

    static void receive(Registry registry, Logs logs) throws InterruptedException {
        Side side = Side.open(registry);
        side.endpoint.receive(Arena.ofAuto().allocate(LENGTH), 0, LENGTH, AddressVector.ANY, 0);
        System.out.println(side.endpoint.address().text());
        side.await();
        logs.all().forEach(System.out::println); // only the receiver is sure to need the fragment
        System.out.println(DONE);
    }

    private static Finding judge(Logs logs) {
        if (logs.containing(REFUSAL).isPresent()) {
            return Finding.fault(
                    SUBJECT,
                    "not allowed, so shm copies long messages twice",
                    "Set kernel.yama.ptrace_scope=0, or give a container CAP_SYS_PTRACE. Or send from Domain.allocate memory.");
        } else if (logs.containing(DONE).isEmpty()) {
            return Finding.fault(SUBJECT, "a second JVM failed", "Run weft perf -p shm to see why.");
        }
        return logs.containing(HostChecks.NO_FRAGMENT).isPresent()
                ? Finding.note(SUBJECT, "not tried, since it needs the native fragments", "")
                : Finding.ok(SUBJECT, "works");
    }
}
