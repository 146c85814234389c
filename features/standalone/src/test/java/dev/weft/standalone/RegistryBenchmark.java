package dev.weft.standalone;

import dev.weft.api.AddressVector;
import dev.weft.api.CompletionQueue;
import dev.weft.api.Domain;
import dev.weft.api.Endpoint;
import dev.weft.api.Fabric;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.Registry;
import dev.weft.embed.Weft;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Times discovery, and installing a provider up to its first message. Run this file with {@code ./weft java}. */
final class RegistryBenchmark {
    private RegistryBenchmark() {}

    public static void main(String[] arguments) throws InterruptedException {
        for (String provider : List.of("shm", "tcp")) {
            Map<Boolean, List<Path>> jars = Weft.defaultBundles().stream()
                    .collect(Collectors.partitioningBy(
                            jar -> jar.getFileName().toString().startsWith("weft-" + provider + "-")));
            try (Weft weft = Weft.start(jars.get(false))) {
                long[] nanos = new long[21];
                for (int i = 0; i < nanos.length; i++) {
                    nanos[i] = timeFirstMessage(weft, provider, jars.get(true));
                    weft.uninstall("dev.weft." + provider);
                }
                report("install " + provider + " to first message", nanos);
            }
        }
        try (Weft weft = Weft.start()) {
            Registry registry = weft.registry();
            Hints hints = Hints.builder().build();
            for (int calls : List.of(20, 200, 20_000)) {
                long[] nanos = new long[calls];
                for (int i = 0; i < calls; i++) {
                    long start = System.nanoTime();
                    registry.offers(hints);
                    nanos[i] = System.nanoTime() - start;
                }
                report("discovery of " + registry.offers(hints).size() + " offers, next " + calls + " calls", nanos);
            }
        }
    }

    private static long timeFirstMessage(Weft weft, String provider, List<Path> jars) throws InterruptedException {
        long start = System.nanoTime();
        weft.install(jars);
        Offer offer = weft.registry()
                .offers(Hints.builder()
                        .provider(provider)
                        .localHost("127.0.0.1")
                        .build())
                .getFirst();
        try (Fabric fabric = weft.registry().openFabric(offer)) {
            Domain domain = fabric.openDomain(offer);
            AddressVector peers = domain.openAddressVector();
            CompletionQueue queue = domain.openCompletionQueue();
            Endpoint receiver = domain.openEndpoint(peers, queue);
            receiver.receive(new byte[8], 0, 8, AddressVector.ANY, 0);
            domain.openEndpoint(peers, queue).inject(new byte[8], 0, 8, peers.insert(receiver.address()));
            if (queue.await(_ -> {}, Duration.ofSeconds(5)) == 0) {
                throw new IllegalStateException("nothing arrived");
            }
            return System.nanoTime() - start;
        }
    }

    private static void report(String what, long[] nanos) {
        long[] sorted = LongStream.of(nanos).sorted().toArray();
        System.out.printf(
                Locale.ROOT,
                "%-44s first %8.3f ms, median %7.3f ms, 99%% %8.3f ms%n",
                what,
                nanos[0] / 1e6,
                sorted[sorted.length / 2] / 1e6,
                sorted[sorted.length * 99 / 100] / 1e6);
    }
}
