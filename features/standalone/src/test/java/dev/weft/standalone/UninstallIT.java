package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Offer;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import dev.weft.fixture.CarelessClient;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.osgi.framework.Bundle;

/** What becomes of endpoints, threads and classes when their bundle goes. */
@Timeout(60)
class UninstallIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void whatFinishesWithinTheDrainTimeSucceeds(String provider) throws Exception {
        try (Instance weft = Instance.basic().set("drainMillis", 600_000);
                Lab lab = weft.lab(provider)) {
            Node sender = lab.node();
            Node receiver = lab.node();
            byte[] message = lab.bytes(4 << 20);
            sender.send(message, receiver, 1, 1);

            CompletableFuture<Void> uninstall =
                    CompletableFuture.runAsync(() -> weft.weft.uninstall("dev.weft." + provider));
            Instance.await(() -> weft.versions(provider).isEmpty());
            lab.settle();
            assertThat(uninstall).isNotDone();
            assertThatThrownBy(() -> sender.domain().openEndpoint(sender.peers(), sender.queue()))
                    .hasMessage(gone(provider));

            byte[] received = receiver.receive(message.length, 1, 2);
            uninstall.join();
            assertThat(List.of(lab.next(sender), lab.next(receiver))).allSatisfy(Done::succeeded);
            assertThat(received).isEqualTo(message);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void whatIsLeftFailsOnceAndTheBundleIsFreedWhileHandlesAndErrorsAreKept(String provider) throws Exception {
        try (Instance weft = Instance.basic().set("drainMillis", 100);
                Lab lab = weft.lab(provider)) {
            Node node = lab.node();

            Node closed = lab.node();
            lab.close(closed);
            node.send(new byte[1], closed, 1, 1);
            FabricException kept = lab.next(node).error();
            MemorySegment memory = node.domain().allocate(1 << 20).segment();
            node.endpoint().sendTagged(memory, 0, 1 << 20, node.peer(node), 1, 1);
            node.receive(1, 2, 2);
            WeakReference<ClassLoader> loader = weft.loader("dev.weft." + provider);

            weft.weft.uninstall("dev.weft." + provider);
            lab.settle();
            assertThat(node.done())
                    .extracting(Done::context, Done::code)
                    .containsExactlyInAnyOrder(tuple(1L, ErrorCode.PROVIDER_GONE), tuple(2L, ErrorCode.PROVIDER_GONE));
            node.done().clear();
            assertThatThrownBy(() -> node.receive(1, 1, 1)).hasMessage(gone(provider));
            assertThatThrownBy(node::await).hasMessage(gone(provider));
            assertThatThrownBy(() -> weft.registry.openFabric(node.domain().offer()))
                    .hasFieldOrPropertyWithValue("code", ErrorCode.NO_DEVICE);
            Instance.awaitCollected(List.of(loader));
            assertThat(memory.scope().isAlive()).isTrue();
            assertThat(kept).hasStackTraceContaining("dev.weft." + provider);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"uninstalled", "stopped", "one of two uninstalled"})
    void blockedCallerIsWoken(String how) throws Exception {
        try (Instance weft = Instance.basic().set("drainMillis", 100);
                Lab lab = weft.lab("tcp")) {
            Node node = lab.unpolledNode(hints -> hints);
            Bundle original = weft.bundle("dev.weft.tcp");
            FutureTask<Done> wait = new FutureTask<>(node::await);
            Thread waiter = Thread.ofPlatform().start(wait);
            Instance.await(() -> waiter.getState() == Thread.State.TIMED_WAITING);

            if (how.startsWith("one")) {
                weft.weft.install(Jars.release(folder, "tcp", "2.0.0"));
            }
            if (how.equals("stopped")) {
                original.stop();
            } else {
                original.uninstall();
            }
            assertThatThrownBy(wait::get).hasRootCauseMessage(gone("tcp"));
        }
    }

    @Test
    void providerThatHangsIsLetGoOfAtItsUninstall() throws Exception {
        try (Instance weft = Instance.basic().set("discoveryTimeoutMillis", 1000)) {
            weft.weft.install(List.of(Jars.provider(folder.resolve("a.jar"), "efa", "1.0.0", "hangs=offers")));
            assertThat(weft.registry.offers(Platform.defaults(null).build()))
                    .extracting(Offer::provider)
                    .containsExactly("shm", "tcp");

            WeakReference<ClassLoader> loader = weft.loader("test.efa");
            weft.weft.uninstall("test.efa");
            Instance.awaitCollected(List.of(loader));
        }
    }

    @Test
    void providerThatFailsToCloseStillLosesEveryEndpoint() throws Exception {
        try (Warnings _ = new Warnings();
                Instance weft = Instance.basic().set("drainMillis", 0);
                Lab lab = weft.lab("acme")) {
            weft.weft.install(List.of(Jars.provider(folder.resolve("a.jar"), "acme", "1.0.0", "throws=close")));
            List<Node> nodes = List.of(lab.node(), lab.node());
            nodes.forEach(node -> node.receive(1, 1, 1));

            weft.weft.uninstall(" ACME:1 ");
            assertThat(nodes).map(node -> lab.next(node).code()).containsOnly(ErrorCode.PROVIDER_GONE);
        }
    }

    @ParameterizedTest
    @CsvSource({"dev.weft.spi, the registry itself needs", "smh, did you mean 'shm'", "shm:7, has no version 7.0.0"})
    void wrongNameIsExplainedAndChangesNothing(String name, String reason) {
        try (Instance weft = Instance.basic()) {
            assertThatThrownBy(() -> weft.weft.uninstall(name)).hasMessageContaining(reason);
            assertThat(weft.stopped()).isEmpty();
        }
    }

    @Test
    void clientBundleThatClosesNothingIsFreed() throws Exception {
        try (Instance weft = Instance.basic()) {
            long threads = Leftovers.threads("weft-shm");
            weft.weft.install(List.of(Jars.fixture(
                    folder.resolve("a.jar"),
                    "client",
                    "1",
                    Map.of("Bundle-Activator", CarelessClient.class.getName()),
                    Map.of())));
            assertThat(Leftovers.threads("weft-shm")).isEqualTo(threads + 1);

            WeakReference<ClassLoader> loader = weft.loader("client");
            weft.weft.uninstall("client");
            assertThat(Leftovers.threads("weft-shm")).isEqualTo(threads);
            Instance.awaitCollected(List.of(loader));
        }
    }

    @Test
    @Timeout(180)
    void twoHundredCyclesLeaveNothingWhileDeadHandlesAreKept() throws Exception {
        try (Instance weft = Instance.basic("shm", "tcp").set("drainMillis", 0)) {
            List<Lab> kept = new ArrayList<>();
            List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
            cycle(weft, kept, loaders);
            Instance.awaitCollected(loaders);
            Leftovers before = Leftovers.now();

            for (int i = 0; i < 200; i++) {
                cycle(weft, kept, loaders);
            }
            Instance.awaitCollected(loaders);
            for (int attempt = 0;
                    attempt < 100 && !Leftovers.now().beyond(before).isEmpty();
                    attempt++) {
                System.gc(); // a cleaner unloads the libraries
                Thread.sleep(100);
            }
            assertThat(Leftovers.now().beyond(before)).isEmpty();
            assertThat(kept).hasSize(402);
        }
    }

    private static void cycle(Instance weft, List<Lab> kept, List<WeakReference<ClassLoader>> loaders) {
        for (String provider : List.of("shm", "tcp")) {
            weft.weft.install(Platform.bundles(name -> name.startsWith("weft-" + provider + "-")));
            Lab lab = weft.lab(provider);
            Node node = lab.node();
            Traffic.exchange(lab, node, node, 100_000);
            node.receive(1, 1, 1);
            kept.add(lab);
            loaders.add(weft.loader("dev.weft." + provider));
            weft.weft.uninstall("dev.weft." + provider);
        }
    }

    private static String gone(String provider) {
        return "the provider " + provider + " was uninstalled";
    }
}
