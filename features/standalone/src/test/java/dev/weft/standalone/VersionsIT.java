package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.ErrorCode;
import dev.weft.api.Explanation;
import dev.weft.api.Offer;
import dev.weft.api.ProviderInfo;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import dev.weft.fixture.StuckActivator;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.osgi.framework.Bundle;
import org.osgi.framework.wiring.FrameworkWiring;

/** Several versions of a provider, updates, and bundles that do not work. */
@Timeout(60)
class VersionsIT {
    @TempDir
    Path folder;

    private final Instance weft = Instance.basic();

    @AfterEach
    void stop() {
        weft.close();
    }

    @Test
    void highestVersionIsVisibleUnlessOneIsPinnedAndRemovalRevealsTheNext() throws Exception {
        for (String version : List.of("1.9.0", "1.10.0", "1.2.0")) {
            weft.weft.install(List.of(Jars.provider(folder.resolve(version + ".jar"), "acme", version)));
        }
        assertThat(weft.versions("acme")).isEqualTo("1.10.0 (1.9.0) (1.2.0)");

        weft.weft.uninstall("test.acme:1.10.0");
        assertThat(weft.versions("acme")).isEqualTo("1.9.0 (1.2.0)");
        try (Lab lab = weft.set("providerPin", "acme=1.2").lab("acme")) {
            assertThat(lab.node().endpoint().address()).hasToString("1.2.0");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "throws=start, it failed to start with java.lang.IllegalStateException: the device is on fire",
        "hangs=start, it did not answer within 1000 ms",
        "ancient=yes, 'it follows API 1.2, and the oldest that works is 1.3'"
    })
    void newerVersionThatDoesNotWorkLeavesTheOlderVisible(String flaw, String reason) throws Exception {
        weft.set("discoveryTimeoutMillis", 1000);
        weft.weft.install(List.of(Jars.provider(folder.resolve("1.jar"), "acme", "1.0.0")));
        Path newer = Jars.provider(folder.resolve("2.jar"), "acme", "2.0.0", flaw);

        assertThatThrownBy(() -> weft.weft.update(List.of(newer))).hasMessageContainingAll(newer.toString(), reason);
        assertThat(weft.registry.installed()).hasSize(3);

        weft.context.installBundle(newer.toUri().toString()).start();
        assertThat(weft.registry.explain(Platform.defaults("acme").build())).satisfies(found -> {
            assertThat(found.offers()).extracting(Offer::providerVersion).containsExactly("1.0.0");
            assertThat(found.refusals()).extracting(Explanation.Refusal::reason).contains("refused: " + reason);
        });
    }

    @Test
    void changedFileIsInstalledAgainButCannotReplaceAPinnedVersion() throws Exception {
        Path jar = folder.resolve("acme.jar");
        weft.weft.install(List.of(Jars.provider(jar, "acme", "1.0.0")));
        weft.weft.install(List.of(jar));
        weft.weft.install(List.of(Jars.provider(jar, "acme", "2.0.0")));
        assertThat(weft.versions("acme")).isEqualTo("2.0.0 (1.0.0)");

        weft.set("providerPin", "acme=1");
        assertThatThrownBy(() -> weft.weft.update(List.of(jar))).hasMessageEndingWith("acme 1.0.0, which is pinned");
        assertThat(weft.versions("acme")).isEqualTo("(2.0.0) 1.0.0");
    }

    @Test
    void bundleThatHangsInItsActivatorIsGivenUp() throws Exception {
        Path jar = Jars.fixture(
                folder.resolve("stuck.jar"),
                "stuck",
                "1",
                Map.of("Bundle-Activator", StuckActivator.class.getName()),
                Map.of());
        int before = weft.set("discoveryTimeoutMillis", 200).context.getBundles().length;

        assertThatThrownBy(() -> weft.weft.install(List.of(jar)))
                .hasMessageEndingWith("it did not answer within 400 ms");
        Instance.await(() -> weft.context.getBundles().length == before);
    }

    @Test
    void badJarIsReportedAndChangesNothing() throws Exception {
        Path good = Jars.provider(folder.resolve("good.jar"), "acme", "1.0.0");
        byte[] damaged = Files.readAllBytes(good);
        damaged[damaged.length / 2] ^= 0x55;
        Map<Path, String> reasons = Map.of(
                Files.writeString(folder.resolve("not a 100% jar.jar"), "garbage"),
                "it is damaged, or no jar",
                Files.write(folder.resolve("bit rot.jar"), damaged),
                "it is damaged, or no jar",
                Jars.fixture(
                        folder.resolve("no xml.jar"), "bare", "1", Map.of("Service-Component", "none.xml"), Map.of()),
                "names no description",
                Platform.bundles(name -> name.startsWith("weft-spi")).getFirst(),
                "the registry itself needs",
                folder,
                "it is no regular file",
                folder.resolve("absent.jar"),
                "there is no such file",
                Jars.fixture(
                        folder.resolve("needy.jar"), "needy", "1", Map.of("Import-Package", "org.absent"), Map.of()),
                "org.absent",
                Jars.fixture(folder.resolve("empty.jar"), "dev.weft.tcp", "9", Map.of(), Map.of()),
                "it registers no provider");
        List<Bundle> before = List.of(weft.context.getBundles());

        reasons.forEach((jar, reason) -> assertThatThrownBy(() -> weft.weft.update(List.of(good, jar)))
                .hasMessageContainingAll(jar.toString(), reason));
        assertThat(weft.context.getBundles()).containsExactlyElementsOf(before);
        assertThat(weft.registry.providers()).extracting(ProviderInfo::name).containsExactly("shm", "tcp");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void updateGivesNewEndpointsOfAnOpenDomainTheNewVersion(boolean inPlace) throws Exception {
        weft.weft.install(List.of(Jars.provider(folder.resolve("1.jar"), "acme", "1.0.0")));
        try (Lab lab = weft.lab("acme")) {
            Node node = lab.node();
            update("test.acme", List.of(Jars.provider(folder.resolve("2.jar"), "acme", "2.0.0")), inPlace);

            assertThat(weft.versions("acme")).isEqualTo("2.0.0");
            assertThat(node.endpoint().address()).hasToString("1.0.0");
            assertThat(node.domain().openEndpoint(node.peers(), node.queue()).address())
                    .hasToString("2.0.0");
        }
    }

    @ParameterizedTest
    @CsvSource({"shm, false", "shm, true", "tcp, false", "tcp, true"})
    void oldEndpointsWorkOnAfterAnUpdateUntilTheyAreClosed(String provider, boolean inPlace) throws Exception {
        weft.set("drainMillis", 500);
        WeakReference<ClassLoader> loader = weft.loader("dev.weft." + provider);
        try (Lab lab = weft.lab(provider)) {
            Node old = lab.node();
            update("dev.weft." + provider, Jars.release(folder, provider, "2.0.0"), inPlace);
            Thread.sleep(700);

            Node young = lab.node();
            for (int size : List.of(1, 1 << 20)) {
                Traffic.exchange(lab, old, young, size);
                Traffic.exchange(lab, young, old, size);
            }
            assertThat(weft.versions(provider)).isEqualTo("2.0.0");
            assertThat(weft.stopped()).allMatch(bundle -> bundle.startsWith("dev.weft." + provider + ":"));
            old.endpoint().close();
            Instance.awaitCollected(List.of(loader));
        }
    }

    @Test
    void uninstallingTheSuccessorEndsTheOldEndpointsToo() throws Exception {
        try (Lab lab = weft.set("drainMillis", 0).lab("tcp")) {
            Node old = lab.node();
            old.receive(1, 1, 1);
            weft.weft.update(Jars.release(folder, "tcp", "2.0.0"));
            weft.weft.update(Jars.release(folder, "tcp", "3.0.0"));

            weft.weft.uninstall("dev.weft.tcp");
            assertThat(lab.next(old).code()).isEqualTo(ErrorCode.PROVIDER_GONE);
        }
    }

    @Test
    void copyOfTheSameVersionComesAndGoesWithoutDisturbingTheOriginal() throws Exception {
        String version = weft.versions("shm");
        try (Lab lab = weft.lab("shm")) {
            Node node = lab.node();
            Path copy = Jars.release(folder, "shm", version).getFirst();
            weft.weft.install(List.of(copy));
            assertThat(weft.versions("shm")).isEqualTo(version + " (" + version + ")");

            WeakReference<ClassLoader> loader = weft.loader("dev.weft.shm");
            weft.bundle("dev.weft.shm").uninstall();
            Instance.awaitCollected(List.of(loader));
            Traffic.exchange(lab, node, node, 1 << 20);
            assertThat(weft.stopped()).hasSize(1);
        }
    }

    private void update(String symbolicName, List<Path> jars, boolean inPlace) throws Exception {
        if (inPlace) {
            weft.bundle(symbolicName).update(Files.newInputStream(jars.getFirst()));
            Semaphore refreshed = new Semaphore(0);
            weft.context.getBundle(0).adapt(FrameworkWiring.class).refreshBundles(null, _ -> refreshed.release());
            refreshed.acquire();
        } else {
            weft.weft.update(jars);
        }
    }
}
