package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.ErrorCode;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.BundleWiring;

/** {@code FI_PROVIDER_PATH}, under the real File Install. */
@Timeout(30)
class FoldersIT {
    private final Warnings warnings = new Warnings();
    private final Instance weft = Instance.basic();
    private Path folder;

    @BeforeEach
    void makeFolder(@TempDir Path root) throws IOException {
        folder = Files.createDirectory(root.resolve("odd, ${name} \\ 100%"));
    }

    @AfterEach
    void stop() {
        weft.close();
        warnings.close();
    }

    @Test
    void jarIsInstalledUpdatedAndUninstalledAsItsFileChanges() throws Exception {
        Files.writeString(folder.resolve("libtcp-fi.so"), "C's own");
        weft.set("providerPath", folder.toString());
        Path jar = Jars.provider(folder.resolve("acme.jar"), "acme", "1.0.0");
        awaitVersions("acme", "1.0.0");

        try (Lab lab = weft.set("drainMillis", 0).lab("acme")) {
            Node old = lab.node();
            Jars.provider(jar, "acme", "0.9.0");
            awaitVersions("acme", "0.9.0");
            assertThat(lab.node().endpoint().address()).hasToString("0.9.0");
            lab.settle();
            old.receive(1, 1, 1);

            Files.delete(jar);
            assertThat(lab.next(old).code()).isEqualTo(ErrorCode.PROVIDER_GONE);
        }
        assertThat(weft.versions("acme")).isEmpty();
        assertThat(warnings.all()).isEmpty();
    }

    @Test
    void badJarIsReportedOnceAndTheOneItWouldReplaceStays() throws Exception {
        Path jar = Jars.provider(folder.resolve("acme.jar"), "acme", "1.0.0");
        weft.set("providerPath", folder.toString());
        awaitVersions("acme", "1.0.0");

        Files.writeString(jar, "garbage");
        assertThat(warnings.next()).contains(jar.toString(), "it is damaged, or no jar");
        Jars.fixture(jar, "test.acme", "2", Map.of("Import-Package", "org.absent"), Map.of());
        assertThat(warnings.next()).contains(jar.toString(), "org.absent");
        Jars.provider(folder.resolve("other.jar"), "other", "1.0.0");
        awaitVersions("other", "1.0.0");

        assertThat(weft.versions("acme")).isEqualTo("1.0.0");
        assertThat(weft.stopped()).isEmpty();
        assertThat(warnings.all()).isEmpty();
    }

    @Test
    void jarThatLackedAnotherStartsWhenThatArrives() throws Exception {
        Jars.fixture(folder.resolve("needy.jar"), "needy", "1", Map.of("Import-Package", "org.late"), Map.of());
        weft.set("providerPath", folder.toString());
        assertThat(warnings.next()).contains("org.late");

        Jars.fixture(folder.resolve("late.jar"), "late", "1", Map.of("Export-Package", "org.late"), Map.of());
        Instance.await(() -> Stream.of(weft.context.getBundles())
                .anyMatch(each -> each.getSymbolicName().equals("needy") && each.getState() == Bundle.ACTIVE));
    }

    @Test
    void fragmentThatArrivesAfterItsHostIsAttached(@TempDir Path elsewhere) throws Exception {
        Platform.require(Platform.hasFragments(), "the native fragments");
        List<Path> jars = Jars.release(elsewhere, "shm", "2.0.0");
        String builtIn = weft.versions("shm");
        weft.set("providerPath", folder.toString());
        for (Path jar : jars) {
            Files.copy(jar, folder.resolve(jar.getFileName()));
            awaitVersions("shm", "2.0.0 (" + builtIn + ")");
        }

        Instance.await(() -> weft.stopped().contains("dev.weft.shm:2.0.0"));
        assertThat(weft.bundle("dev.weft.shm")
                        .adapt(BundleWiring.class)
                        .getProvidedWires(BundleRevision.HOST_NAMESPACE))
                .hasSize(1);
    }

    @Test
    void twinOfABuiltInProviderIsPreferredAndLeavesWithoutRestartingIt() throws Exception {
        String version = weft.versions("shm");
        try (Lab lab = weft.lab("shm")) {
            Node builtIn = lab.node();
            List<Path> jars = Jars.release(folder, "shm", version);
            weft.set("providerPath", folder.toString()).set("drainMillis", 0);
            awaitVersions("shm", version + " (" + version + ")");
            Node twin = lab.node();
            Traffic.exchange(lab, twin, builtIn, 1 << 20);
            twin.receive(1, 1, 1);
            WeakReference<ClassLoader> loader = weft.loader("dev.weft.shm");

            for (Path jar : jars) {
                Files.delete(jar);
            }
            assertThat(lab.next(twin).code()).isEqualTo(ErrorCode.PROVIDER_GONE);
            Instance.awaitCollected(List.of(loader));
            Traffic.exchange(lab, builtIn, builtIn, 1 << 20);
            assertThat(weft.stopped()).hasSize(1);
        }
    }

    @Test
    void afterAnAtSignTheFirstFoundWinsAlsoWhenItIsUpdated(@TempDir Path second) throws Exception {
        Jars.provider(second.resolve("a.jar"), "acme", "3.0.0");
        Path first = Jars.provider(folder.resolve("a.jar"), "acme", "1.0.0");
        weft.set("providerPath", "@" + folder + ":" + second);
        awaitVersions("acme", "1.0.0 (3.0.0)");

        Jars.provider(folder.resolve("b.jar"), "acme", "2.0.0");
        awaitVersions("acme", "1.0.0 (2.0.0) (3.0.0)");
        Jars.provider(first, "acme", "1.1.0");
        awaitVersions("acme", "1.1.0 (2.0.0) (3.0.0)");
        weft.set("providerPath", second.toString());
        awaitVersions("acme", "3.0.0");
    }

    @Test
    void whatOthersCanWriteToIsRefusedUntilTheyCannot() throws Exception {
        Path jar = Jars.provider(folder.resolve("acme.jar"), "acme", "1.0.0");
        Files.setPosixFilePermissions(jar, PosixFilePermissions.fromString("rw-rw-rw-"));
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        weft.set("providerPath", folder.toString());
        assertThat(warnings.next()).contains("is not used", "others can write to " + folder + ";");

        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        assertThat(warnings.next()).contains("cannot install", "others can write to " + jar);
        assertThat(weft.versions("acme")).isEmpty();

        Files.setPosixFilePermissions(jar, PosixFilePermissions.fromString("rw-r--r--"));
        awaitVersions("acme", "1.0.0");
    }

    @Test
    void jarThatComesAsAnotherOfItsBundleGoesIsAnUpdate() throws Exception {
        Path first = Jars.provider(folder.resolve("acme-1.jar"), "acme", "1.0.0");
        weft.set("drainMillis", 0).set("providerPath", folder.toString());
        awaitVersions("acme", "1.0.0");
        try (Lab lab = weft.lab("acme")) {
            Node old = lab.node();
            Jars.provider(folder.resolve("acme-2.jar"), "acme", "2.0.0");
            Files.delete(first);
            awaitVersions("acme", "2.0.0");
            lab.settle();
            assertThat(old.endpoint().cancel(0)).isFalse();
        }
    }

    @Test
    void linkThatIsSwitchedIsFollowedAndAFolderThatGoesTakesItsJars(@TempDir Path root) throws Exception {
        Path second = Files.createDirectory(root.resolve("second"));
        Jars.provider(folder.resolve("acme.jar"), "acme", "1.0.0");
        Jars.provider(second.resolve("acme.jar"), "acme", "2.0.0");
        Path link = Files.createSymbolicLink(root.resolve("current"), folder);
        weft.set("providerPath", link.toString());
        awaitVersions("acme", "1.0.0");

        Files.move(Files.createSymbolicLink(root.resolve("next"), second), link, StandardCopyOption.ATOMIC_MOVE);
        awaitVersions("acme", "2.0.0");
        Files.move(second, root.resolve("away"));
        awaitVersions("acme", "");
    }

    @Test
    void providerThatAProgramUninstalledStaysOutUntilItsJarChanges() throws Exception {
        Path jar = Jars.provider(folder.resolve("acme.jar"), "acme", "1.0.0");
        weft.set("providerPath", folder.toString());
        awaitVersions("acme", "1.0.0");
        weft.weft.uninstall("acme");

        Jars.provider(folder.resolve("other.jar"), "other", "1.0.0");
        awaitVersions("other", "1.0.0");
        assertThat(weft.versions("acme")).isEmpty();
        Jars.provider(jar, "acme", "2.0.0");
        awaitVersions("acme", "2.0.0");
    }

    private void awaitVersions(String provider, String versions) throws InterruptedException {
        Instance.await(() -> weft.versions(provider).equals(versions));
    }
}
