package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.Capability;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.ProviderInfo;
import dev.weft.api.Registry;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import dev.weft.embed.Weft;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.osgi.framework.Bundle;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.wiring.BundleWiring;

/** Providers that come and go in a real Felix. */
@Timeout(60)
class BundlesIT {
    @Test
    void offersFollowTheInstalledBundlesAndOtherTrafficGoesOn() {
        try (Weft weft = Weft.start(Platform.bundles(name -> !name.contains("weft-shm")));
                Lab tcp = new Lab(weft.registry(), () -> Platform.defaults("tcp"))) {
            Registry registry = weft.registry();
            Node node = tcp.node();
            node.receive(1, 1, 7);
            assertThatThrownBy(() -> registry.offers(Platform.defaults("shm").build()))
                    .hasMessage(
                            "no provider meets the hints (shm: no provider has this name, installed are [tcp]; tcp: not asked for)");

            weft.install(Platform.bundles(name -> name.contains("weft-shm")));
            assertThat(registry.providers()).extracting(ProviderInfo::name).containsExactly("shm", "tcp");
            assertThat(registry.offers(Platform.defaults(" SHM ").build()))
                    .extracting(Offer::provider)
                    .containsExactly("shm");

            weft.uninstall("dev.weft.shm");
            assertThat(registry.providers()).extracting(ProviderInfo::name).containsExactly("tcp");
            node.send(new byte[1], node, 1, 8);
            assertThat(tcp.next(node, 2)).allSatisfy(Done::succeeded);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void uninstallFailsWhatIsOutstandingAndFreesTheBundleWhileHandlesAreKept(String provider) throws Exception {
        try (Weft weft = Weft.start();
                Lab lab = new Lab(weft.registry(), () -> Platform.defaults(provider))) {
            Node node = lab.node();
            MemorySegment memory = node.domain().allocate(1 << 20).segment();
            node.endpoint().sendTagged(memory, 0, 1 << 20, node.peer(node), 1, 1);
            node.receive(1, 2, 2);
            lab.settle();
            WeakReference<ClassLoader> loader = loaderOf(weft, provider);

            weft.uninstall("dev.weft." + provider);
            assertThat(lab.next(node, 2)).extracting(Done::code).containsOnly(ErrorCode.PROVIDER_GONE);
            String reason = "the provider " + provider + " was uninstalled";
            assertThatThrownBy(() -> node.receive(1, 1, 1)).hasMessage(reason);
            assertThatThrownBy(node::await).hasMessage(reason);
            assertThat(memory.scope().isAlive()).isTrue();
            while (loader.get() != null) {
                System.gc();
                Thread.sleep(50);
            }
        }
    }

    @Test
    void closingWeftClosesWhatWasLeftOpen() {
        long threads = watcherThreads();
        MemorySegment memory;
        try (Weft weft = Weft.start()) {
            memory = new Node(weft.registry(), Platform.defaults("shm").build())
                    .domain()
                    .allocate(1)
                    .segment();
            assertThat(watcherThreads()).isEqualTo(threads + 1);
        }
        assertThat(watcherThreads()).isEqualTo(threads);
        assertThat(memory.scope().isAlive()).isFalse();
    }

    private static long watcherThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("weft-shm"))
                .count();
    }

    @Test
    void discoveryGivesEachProvidersReason() {
        Hints hints = Hints.builder()
                .capabilities(Capability.REMOTE_PEERS)
                .localHost("0.0.0.0")
                .build();

        assertThatThrownBy(() -> Platform.registry().offers(hints))
                .hasMessage("no provider meets the hints (shm: capabilities: lacks FI_REMOTE_COMM;"
                        + " tcp: '0.0.0.0' is no single address of this host)");
    }

    @Test
    void corruptJarIsReportedAndChangesNothing(@TempDir Path folder) throws IOException {
        Path corrupt = Files.writeString(folder.resolve("not a 100% jar.jar"), "garbage");
        try (Weft weft = Weft.start()) {
            assertThatThrownBy(() -> weft.install(List.of(corrupt))).isInstanceOf(FabricException.class);
            assertThat(weft.registry().providers()).hasSize(2);
        }
    }

    private static WeakReference<ClassLoader> loaderOf(Weft weft, String provider) {
        Bundle registry = FrameworkUtil.getBundle(weft.registry().getClass());
        return Stream.of(registry.getBundleContext().getBundles())
                .filter(bundle -> bundle.getSymbolicName().equals("dev.weft." + provider))
                .map(bundle ->
                        new WeakReference<>(bundle.adapt(BundleWiring.class).getClassLoader()))
                .findFirst()
                .orElseThrow();
    }
}
