package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.Capability;
import dev.weft.api.Flags;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.ProviderInfo;
import dev.weft.api.Subscription;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import dev.weft.embed.Weft;
import dev.weft.fixture.PassingLayer;
import dev.weft.fixture.SigningHook;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Providers, layers and hooks that come and go in a real Felix. */
@Timeout(60)
class BundlesIT {
    @TempDir
    Path folder;

    @Test
    void offersFollowTheInstalledBundlesAndOtherTrafficGoesOn() throws Exception {
        try (Instance weft = Instance.basic("shm");
                Lab tcp = weft.lab("tcp")) {
            Node sender = tcp.node();
            Node receiver = tcp.node();
            assertThatThrownBy(
                            () -> weft.registry.offers(Platform.defaults("shm").build()))
                    .hasMessage(
                            "no provider meets the hints (shm: no provider has this name, installed are [tcp]; tcp: not asked for)");

            List<Path> jars = new ArrayList<>(Platform.bundles(name -> name.contains("weft-shm")));
            jars.add(hook("trace", 1));
            CompletableFuture<Void> install = CompletableFuture.runAsync(() -> weft.weft.install(jars));
            do {
                Traffic.exchange(tcp, sender, receiver, 5000);
            } while (!install.isDone());
            install.join();
            assertThat(weft.registry.providers())
                    .extracting(ProviderInfo::name)
                    .containsExactly("shm", "tcp", "ofi_hook_trace");
            assertThat(weft.registry.offers(Platform.defaults(" SHM ").build()))
                    .extracting(Offer::provider)
                    .containsExactly("shm");

            weft.weft.uninstall("dev.weft.shm");
            assertThat(weft.versions("shm")).isEmpty();
            Traffic.exchange(tcp, sender, receiver, 5000);
            assertThat(weft.stopped()).singleElement().asString().startsWith("dev.weft.shm:");
        }
    }

    @Test
    void listenerHearsOfEachChangeToItsOffersAndOfNoOther() throws Exception {
        try (Instance weft = Instance.basic("shm")) {
            BlockingQueue<List<String>> heard = new LinkedBlockingQueue<>();
            Subscription subscription = weft.registry.watch(
                    Platform.defaults(null).build(),
                    offers -> heard.add(offers.stream().map(Offer::provider).toList()));
            assertThat(heard.take()).containsExactly("tcp");

            weft.weft.install(List.of(hook("trace", 1)));
            weft.weft.install(Platform.bundles(name -> name.contains("weft-shm")));
            assertThat(heard.take()).containsExactly("shm", "tcp");
            weft.set("provider", "^tcp");
            assertThat(heard.take()).containsExactly("shm");
            weft.weft.uninstall("dev.weft.shm");
            assertThat(heard.take()).isEmpty();

            subscription.close();
            weft.set("provider", "tcp");
            assertThat(heard.poll(200, TimeUnit.MILLISECONDS)).isNull();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"dev.weft.tcp", "test.ofi_pass"})
    void stackOpensByItsTopNameAndEndsWithEitherPart(String part) throws Exception {
        try (Instance weft = Instance.basic();
                Lab lab = weft.lab("ofi_pass")) {
            weft.weft.install(List.of(Jars.plugin(
                    folder.resolve("layer.jar"), PassingLayer.class, "ofi_pass", "3.0.0", "over=RELIABLE_DATAGRAM")));
            Node node = lab.node();
            Traffic.exchange(lab, node, lab.node(), 300_000);
            assertThat(node.domain().offer())
                    .extracting(Offer::provider, Offer::providerVersion)
                    .containsExactly("tcp;ofi_pass", "3.0.0");

            weft.weft.uninstall(part);
            assertThatThrownBy(() -> node.receive(1, 1, 1))
                    .hasMessage("the provider " + part.replaceAll(".*\\.", "") + " was uninstalled");
        }
    }

    @Test
    void hooksAreStackedInTheirOrderAndFollowTheirBundles() throws Exception {
        try (Warnings warnings = new Warnings();
                Instance weft = Instance.basic();
                Lab lab = weft.lab("shm")) {
            weft.weft.install(List.of(hook("perf", 1), hook("trace", 2)));
            weft.set("hook", "Perf; tcp; tarce; debug; ofi_hook_trace");
            Node node = lab.node();
            assertThat(signature(node)).isEqualTo(21);
            assertThat(warnings.all())
                    .hasSize(3)
                    .anyMatch(line -> line.endsWith("'tcp', which is no hook"))
                    .anyMatch(line -> line.contains("did you mean 'trace'"));

            weft.weft.install(List.of(hook("debug", 3)));
            assertThat(signature(node)).isEqualTo(231);
            WeakReference<ClassLoader> loader = weft.loader("test.ofi_hook_trace");
            weft.weft.uninstall("test.ofi_hook_trace");
            assertThat(signature(node)).isEqualTo(31);
            Instance.awaitCollected(List.of(loader));
        }
    }

    @Test
    void closingWeftClosesWhatWasLeftOpen() {
        long threads = Leftovers.threads("weft-shm");
        MemorySegment memory;
        try (Weft weft = Weft.start()) {
            assertThat(Stream.generate(weft::registry).limit(5).distinct()).hasSize(1);
            memory = new Node(weft.registry(), Platform.defaults("shm").build())
                    .domain()
                    .allocate(1)
                    .segment();
            assertThat(Leftovers.threads("weft-shm")).isEqualTo(threads + 1);
        }
        assertThat(Leftovers.threads("weft-shm")).isEqualTo(threads);
        assertThat(memory.scope().isAlive()).isFalse();
    }

    @Test
    void discoveryGivesEachProvidersReason() {
        Hints hints = Hints.builder()
                .capabilities(Capability.REMOTE_PEERS)
                .localHost("0.0.0.0")
                .build();

        try (Instance weft = Instance.basic()) {
            assertThatThrownBy(() -> weft.registry.offers(hints))
                    .hasMessage(
                            "no provider meets the hints (shm: capabilities: lacks FI_REMOTE_COMM; tcp: '0.0.0.0' is no single address of this host)");
        }
    }

    private Path hook(String name, int digit) throws IOException {
        return Jars.plugin(
                folder.resolve(name + ".jar"), SigningHook.class, "ofi_hook_" + name, "1.0.0", "digit=" + digit);
    }

    /** The digits of the hooks that a message passes, the outermost first. */
    private static long signature(Node node) {
        byte[] signed = {0};
        node.endpoint().send(signed, 0, 1, node.peer(node), 0, 0, Flags.TAGGED | Flags.INJECT, 0);
        return Byte.toUnsignedInt(signed[0]);
    }
}
