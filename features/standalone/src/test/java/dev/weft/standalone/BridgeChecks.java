package dev.weft.standalone;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.CompletionHandler;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointType;
import dev.weft.api.ErrorCode;
import dev.weft.api.Fabric;
import dev.weft.api.Flags;
import dev.weft.api.Guarantee;
import dev.weft.api.HookTarget;
import dev.weft.api.Limit;
import dev.weft.api.MemoryRegion;
import dev.weft.api.Offer;
import dev.weft.api.ProviderInfo;
import dev.weft.api.RegionOptions;
import dev.weft.api.Registry;
import dev.weft.api.Report;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@link BridgeIT} runs in processes of their own. The arguments name methods, and each prints that it has passed. */
@SuppressWarnings("MustBeClosedChecker") // when an arena can close is the point
final class BridgeChecks {
    private static final long ANY = AddressVector.ANY;
    private static final int LARGE = 1 << 20;

    private static volatile @Nullable Object nothing;

    private BridgeChecks() {}

    public static void main(String[] checks) throws Exception {
        Thread.currentThread().setUncaughtExceptionHandler((_, thrown) -> {
            thrown.printStackTrace();
            System.exit(1); // or the framework's threads would keep the process
        });
        for (String check : checks) {
            BridgeChecks.class.getDeclaredMethod(check).invoke(null);
            System.out.println("passed " + check);
        }
        System.exit(0);
    }

    static void libraryIsLoadedOnlyForANameThatCouldBeItsOwn() throws IOException {
        Registry registry = Platform.registry();
        List<Offer> before = registry.offers(Platform.defaults(null).build());
        Stream.of("tcp", "shm", "tcp;ofi_rxm", "ofi_rxd", "^udp")
                .forEach(name -> registry.offers(Platform.defaults(name).build()));
        try (Instance instance = new Instance()) {
            instance.weft.uninstall("shm");
            assertThat(instance.registry
                            .explain(Platform.defaults("shm").build())
                            .offers())
                    .isEmpty();
        }
        assertThat(registry.installed())
                .extracting(ProviderInfo::name)
                .contains("libfabric")
                .doesNotContain("sockets");
        assertThat(Files.readString(Path.of("/proc/self/maps"))).doesNotContain("libfabric.so");

        assertThat(registry.offers(Platform.defaults("sockets").build()))
                .extracting(Offer::provider)
                .containsOnly("sockets");
        assertThat(registry.installed())
                .extracting(ProviderInfo::name)
                .containsSubsequence("tcp", "sockets", "libfabric-shm", "libfabric-tcp");
        assertThat(registry.offers(Platform.defaults(null).build())).isEqualTo(before);
    }

    static void hooksSeeItsOperations() {
        try (Instance instance = new Instance();
                Lab lab = instance.lab("libfabric-shm")) {
            Node one = lab.node();
            Node other = lab.node();
            instance.weft.monitor().addHook("perf", HookTarget.provider("libfabric-shm"));
            exchange(lab, one, other, 100);
            assertThat(instance.weft.monitor().endpoints().getFirst().stack())
                    .extracting(ProviderInfo::name)
                    .containsExactly("ofi_hook_perf", "libfabric-shm");
            assertThat(instance.weft.monitor().reports())
                    .extracting(Report::hook)
                    .contains("ofi_hook_perf");
        }
    }

    static void javaRxmRunsOverItsConnections() {
        try (Lab lab = Platform.lab("libfabric-tcp;ofi_rxm")) {
            Node one = lab.node();
            Node other = lab.node();
            IntStream.of(0, 8, 20_000, LARGE).forEach(size -> exchange(lab, one, other, size));
            assertThat(one.domain().offer().attributes().withdrawn()).doesNotContain(Guarantee.PEEKS);
        }
    }

    /** The library is first loaded under traffic, and its bundle is then updated while it is the only path. */
    static void linkRunsOverItsEndpoints() throws Exception {
        try (Instance instance = new Instance().set("provider", "tcp")) {
            Offer offer = instance.registry
                    .offers(Platform.fastest("ofi_link").build())
                    .getFirst();
            Fabric fabric = instance.registry.openFabric(offer);
            Trader left = new Trader(fabric.openDomain(offer));
            Trader right = new Trader(fabric.openDomain(offer));
            left.meet(right);
            right.meet(left);
            instance.set("provider", "tcp,libfabric-tcp");
            Trader.trade(left, right, 40);
            instance.weft.uninstall("dev.weft.tcp");
            Trader.trade(left, right, 40);
            instance.weft.update(
                    Jars.release(Files.createTempDirectory(Path.of("target"), "bridge"), "libfabric", "2.0.0"));
            Trader.trade(left, right, 40);
            assertThat(left.paths().getLast().provider()).isEqualTo("libfabric-tcp");
        }
    }

    static void deniedNativeAccessNamesItsFlag() {
        assertThatThrownBy(() ->
                        Platform.registry().offers(Platform.defaults("sockets").build()))
                .hasMessageContaining("libfabric: native access is denied; start Java with --enable-native-access");
    }

    /** Endpoints of two versions talk at every step. */
    static void updatesUnderUseLeakNoClassLoader() throws Exception {
        Path folder = Files.createTempDirectory(Path.of("target"), "bridge");
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        try (Instance instance = new Instance();
                Lab lab = instance.lab("sockets")) {
            Node older = lab.node();
            for (int version = 1; version <= 20; version++) {
                loaders.add(instance.loader("dev.weft.libfabric"));
                older.receive(8, 2, 0);
                instance.weft.update(Jars.release(folder, "libfabric", version + ".0.0"));
                Node newer = lab.node();
                exchange(lab, older, newer, 100);
                lab.close(older);
                older = newer;
            }
            instance.weft.install(Jars.release(folder, "libfabric", "21.0.0"));
            assertThat(instance.versions("sockets")).isEqualTo("21.0.0 (20.0.0)");
            exchange(lab, older, lab.node(), LARGE);
            Instance.awaitCollected(loaders);
        }
    }

    /** The parent sends SIGTERM. */
    static void signalsStayTheJvms() throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("the hook ran")));
        Instance instance = new Instance().set("drainMillis", 10);
        Lab lab = instance.lab("libfabric-shm");
        Node one = lab.node();
        Node other = lab.node();
        for (int i = 0; i < 100_000; i++) {
            try {
                nothing = i % 1000 == 0 ? null : one;
                var _ = nothing.hashCode();
            } catch (NullPointerException _) {
                // Compiled code has found that out by a SIGSEGV, on which shm's handler would remove its files.
            }
        }
        System.gc();
        exchange(lab, one, other, LARGE);
        assertThat(Path.of("/dev/shm", one.endpoint().address().text().substring("fi_shm://".length())))
                .exists();
        one.receive(1, 1, 7);
        WeakReference<ClassLoader> loader = instance.loader("dev.weft.libfabric");
        instance.weft.uninstall("libfabric");
        assertThat(lab.next(one).code()).isEqualTo(ErrorCode.PROVIDER_GONE);
        Instance.awaitCollected(List.of(loader));
        System.out.println("waiting");
        Thread.sleep(Duration.ofMinutes(1));
    }

    static void closeRacesWithSendsAndLeavesNothing() throws Exception {
        race("libfabric-udp", EndpointType.DATAGRAM, 10_000);
        race("libfabric-shm", EndpointType.RELIABLE_DATAGRAM, 50);
    }

    static void tenMillionMessagesAllocateNothing() throws IOException {
        try (Lab lab = new Lab(Platform.registry(), () -> Platform.fastest("libfabric-shm"))) {
            Node sender = lab.node();
            Node receiver = lab.node();
            var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
            stream(sender, receiver, 3_000_000);
            long resident = residentBytes();
            long allocated = threads.getCurrentThreadAllocatedBytes();
            stream(sender, receiver, 10_000_000);
            assertThat(threads.getCurrentThreadAllocatedBytes() - allocated)
                    .as("bytes allocated")
                    .isLessThan(10_000_000);
            assertThat(residentBytes() - resident).as("bytes gained").isLessThan(64 << 20);
        }
    }

    static void narrowTagsAndDataAreRefusedAndNotCut() {
        try (Lab lab = narrow()) {
            Node node = lab.node();
            assertThat(node.limits().get(Limit.DATA_SIZE)).isEqualTo(4);
            assertThat(node.domain().offer().attributes().modes()).isEmpty();
            assertThatThrownBy(() -> node.send(new byte[1], node, 1L << 48, 0)).hasMessageContaining("48 bits");
            assertThatThrownBy(() -> node.receive(1, 1L << 48, 0)).hasMessageContaining("48 bits");
            assertThatThrownBy(
                            () -> node.endpoint().send(new byte[1], 0, 1, node.peer(node), 0, 1L << 32, Flags.DATA, 0))
                    .hasMessageContaining("32 bits");
        }
    }

    static void regionBelongsToAnEndpointAndHoldsItsArena() {
        try (Lab lab = narrow()) {
            Node owner = lab.node();
            Node peer = lab.node();
            Arena arena = Arena.ofShared();
            MemorySegment word = arena.allocateFrom(JAVA_LONG, 40);
            MemoryRegion region = owner.domain().register(word, RegionOptions.READ_WRITE);
            assertThatThrownBy(arena::close).isInstanceOf(IllegalStateException.class);

            MemorySegment values = MemorySegment.ofArray(new long[] {2, 42, 0, 0});
            long number = peer.peer(owner);
            Endpoint endpoint = peer.endpoint();
            endpoint.fetchAtomic(
                    AtomicOperation.SUM,
                    AtomicType.UINT64,
                    1,
                    values,
                    0,
                    values,
                    16,
                    number,
                    region.address(),
                    region.key(),
                    0,
                    0);
            endpoint.compareAtomic(
                    AtomicOperation.SWAP_IF_EQUAL,
                    AtomicType.UINT64,
                    1,
                    values,
                    0,
                    values,
                    8,
                    values,
                    24,
                    number,
                    region.address(),
                    region.key(),
                    0,
                    0);
            assertThat(lab.next(peer, 2)).allSatisfy(Done::succeeded);
            assertThat(values.toArray(JAVA_LONG)).containsExactly(2, 42, 40, 42);
            assertThat(word.get(JAVA_LONG, 0)).isEqualTo(2);
            endpoint.atomic(
                    AtomicOperation.MAX, AtomicType.UINT64, 1, values, 0, number, region.address(), region.key(), 0, 0);
            assertThat(lab.next(peer).code()).isEqualTo(ErrorCode.NOT_IMPLEMENTED);

            owner.endpoint().close();
            arena.close();
            assertThatThrownBy(() -> owner.domain().register(Arena.ofAuto().allocate(8), RegionOptions.READ_WRITE))
                    .hasMessageContaining("belongs to an endpoint");
        }
    }

    /** Prints its address, and echoes messages until its input ends. Then it writes into the region that the last one names. */
    static void echo() {
        EndpointType type = EndpointType.valueOf(System.getProperty("type"));
        try (Lab lab = new Lab(
                Platform.registry(),
                () -> Platform.defaults(System.getProperty("provider")).endpointType(type))) {
            Node node = lab.node();
            Address other = new Address(System.getProperty("peer"));
            long peer = Endpoint.CONNECTED_PEER;
            if (type == EndpointType.CONNECTED) {
                node.connect(other, "hello".getBytes(UTF_8));
            } else {
                peer = node.peers().insert(other);
            }
            System.out.println(node.endpoint().address());
            while (true) {
                byte[] message = node.receiveUntagged(LARGE, 0);
                Done done = lab.next(node).succeeded();
                if (done.length() == 0) {
                    return;
                } else if ((done.flags() & Flags.DATA) != 0) {
                    node.endpoint().write(message, 0, (int) done.length(), peer, 0, done.data(), 0, Flags.NONE, 0);
                    lab.next(node).succeeded();
                }
                node.endpoint().send(message, 0, (int) done.length(), peer, 0);
                lab.next(node).succeeded();
            }
        }
    }

    static void killedPeerFailsWhatIsOutstanding() throws IOException {
        try (Lab lab = Platform.lab("libfabric-shm")) {
            Node node = lab.node();
            List<String> options = List.of(
                    "-Dprovider=libfabric-shm",
                    "-Dtype=RELIABLE_DATAGRAM",
                    "-Dpeer=" + node.endpoint().address());
            try (Child child = new Child(Child.java(BridgeChecks.class, options, "echo"))) {
                Address address = child.readAddress();
                long peer = node.peers().insert(address);
                node.receiveUntagged(8, 0);
                node.endpoint().send(new byte[8], 0, 8, peer, 0);
                assertThat(lab.next(node, 2)).allSatisfy(Done::succeeded);
                node.endpoint().sendTagged(new byte[LARGE], 0, LARGE, peer, 1, 1);
                child.kill();
                assertThat(lab.next(node).code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
                node.endpoint().sendTagged(new byte[8], 0, 8, peer, 1, 2);
                assertThat(lab.next(node).code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
                Files.delete(Path.of("/dev/shm", address.text().substring("fi_shm://".length())));
            }
            Node alive = lab.node();
            exchange(lab, node, alive, 8);
            alive.receive(LARGE, 1, 3);
            node.send(new byte[LARGE], alive, 1, 4);
            assertThat(lab.next(node).code()).isIn(null, ErrorCode.IO); // 1.x is jammed, and says so
        }
    }

    private static void race(String provider, EndpointType type, int rounds) throws Exception {
        try (Lab lab = new Lab(
                        Platform.registry(), () -> Platform.fastest(provider).endpointType(type));
                ExecutorService closers = Executors.newFixedThreadPool(2)) {
            Node node = lab.node();
            node.domain()
                    .openEndpoint(
                            node.domain().openAddressVector(),
                            node.queue()); // so that the library's domain is not opened each time
            long mappings = 0;
            for (int round = 0; round < rounds; round++) {
                Endpoint endpoint = node.endpoint();
                long self = node.peer(node);
                int accepted = 1;
                node.receiveUntagged(LARGE / 16, 0);
                List<Future<?>> closes = List.of(closers.submit(endpoint::close), closers.submit(endpoint::close));
                try {
                    while (true) {
                        accepted += endpoint.send(new byte[8], 0, 8, self, 0) ? 1 : 0;
                        LockSupport.parkNanos(
                                accepted % 16 == 0 ? 1000 : 0); // or on one core the closers would wait long
                    }
                } catch (IllegalStateException e) {
                    assertThat(e).hasMessage("the endpoint is closed");
                }
                for (Future<?> close : closes) {
                    close.get();
                }
                node.poll();
                assertThat(node.done()).hasSize(accepted);
                node.peers().remove(self);
                node.reopen(UnaryOperator.identity());
                mappings = round == 20 ? countMappings() : mappings;
            }
            assertThat(countMappings()).isLessThan(mappings + 60);
        }
    }

    private static void stream(Node sender, Node receiver, int count) {
        int batch = 125;
        byte[] buffer = new byte[8];
        long peer = sender.peer(receiver);
        CompletionHandler check = done -> {
            if (done.error() != null) {
                throw done.error();
            }
        };
        for (int sent = 0; sent < count; sent += batch) {
            for (int i = 0; i < batch; i++) {
                receiver.endpoint().receive(buffer, 0, 8, ANY, 0);
                sender.endpoint().send(buffer, 0, 8, peer, 0);
            }
            for (int ended = 0; ended < 2 * batch; ) {
                ended += receiver.queue().poll(check) + sender.queue().poll(check);
            }
        }
    }

    private static long residentBytes() throws IOException {
        return 4096
                * Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ", -1)[1]);
    }

    private static Lab narrow() {
        return Platform.lab("strict");
    }

    private static void exchange(Lab lab, Node from, Node to, int size) {
        byte[] message = lab.bytes(size);
        byte[] buffer = to.receive(size, ANY, 1, 0, 0);
        from.send(message, to, 1, 0);
        lab.next(to).succeeded();
        lab.next(from).succeeded();
        assertThat(Arrays.mismatch(buffer, message)).isEqualTo(-1);
    }

    private static long countMappings() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).size();
    }
}
