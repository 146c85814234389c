package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.Address;
import dev.weft.api.EndpointType;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** How ucx finds, starts and refuses its library. */
@Timeout(120)
@ExtendWith(UcxInstalled.class)
class UcxLoadingIT {
    private static final String INFO = " info -p ucx -s 127.0.0.1";

    @TempDir
    Path folder;

    @Test
    void signalsAndAllocatorsStayAsTheyWereAndTheProcessEndsNormallyAfterTheUninstall() throws Exception {
        try (Child child = new Child(Child.java(UcxMain.class, List.of()))) {
            assertThat(child.readLine()).isEqualTo("waiting");
            child.handle().destroy();
            assertThat(child.finish()).isEqualTo(new Child.Exit(List.of("the hook ran"), 143));
        }
    }

    @Test
    void olderNameFindsItAndTheVersionIsLogged() throws Exception {
        assertThat(Command.run("FI_LOG_LEVEL=info FI_PROVIDER=mlx info -p MLX -s 127.0.0.1")
                        .lines())
                .contains("provider: ucx")
                .anyMatch(line -> line.matches(".*loaded UCX 1\\.\\d+\\.\\d+ from /.*libucp.*"))
                .noneMatch(line -> line.contains("WARN"));
    }

    @Test
    void isOfferedUnaskedOnlyWhenPreferred() throws Exception {
        try (Instance instance = new Instance()) {
            Hints hints = Platform.defaults(null)
                    .endpointType(EndpointType.RELIABLE_DATAGRAM)
                    .build();
            assertThat(instance.registry.offers(hints))
                    .extracting(Offer::provider)
                    .doesNotContain("ucx");
            assertThat(instance.set("ucx.prefer", "yes").registry.offers(hints))
                    .extracting(Offer::provider)
                    .startsWith("ucx");
        }
    }

    @Test
    void badLibraryGivesItsReason() throws Exception {
        Path old = libraryOfVersion(12);
        Map<Path, String> reasons = Map.of(
                old,
                "is too old: it has version 1.12",
                compile("wrong", "int other;"),
                "lacks ucp_get_version",
                Files.write(folder.resolve("cut.so"), Arrays.copyOf(Files.readAllBytes(old), 5000)),
                "is truncated",
                Files.writeString(folder.resolve("text.so"), "no library"),
                "is not a shared library",
                folder,
                "does not exist");
        for (Map.Entry<Path, String> bad : reasons.entrySet()) {
            Child.Exit exit = Command.run("FI_UCX_LIBRARY=" + bad.getKey() + INFO);
            assertThat(exit.status()).isEqualTo(61);
            assertThat(exit.lines())
                    .filteredOn(line -> line.startsWith("    ucx: "))
                    .singleElement()
                    .asString()
                    .contains(bad.getKey().toString(), bad.getValue());
        }
    }

    @Test
    void newerVersionIsWarnedOf() throws Exception {
        assertThat(String.join(
                        "\n",
                        Command.run("FI_UCX_LIBRARY=" + libraryOfVersion(23) + INFO)
                                .lines()))
                .contains(
                        "is UCX 1.23.0, and this provider was written for 1.13 to 1.22",
                        "it lacks ucp_worker_progress");
    }

    @Test
    void deniedNativeAccessNamesTheFlag() throws Exception {
        ProcessBuilder command = Child.java(PeerMain.class, List.of("--illegal-native-access=deny"), "ucx", "idle");
        command.command().removeIf(word -> word.startsWith("--enable-native-access"));
        assertThat(Command.run(command).lines())
                .anyMatch(
                        line -> line.contains("ucx: native access is denied; start Java with --enable-native-access"));
    }

    @Test
    void missingFragmentIsTheReason() {
        assertThatThrownBy(() -> Platform.registryWithoutFragments()
                        .offers(Setup.UCX.hints().build()))
                .hasMessageContaining("ucx: its native fragment is not installed");
    }

    @Test
    void configurationFilePicksTheTransportsAndTcpCarriesMessages() throws Exception {
        Path file = Files.writeString(folder.resolve("ucx.conf"), "# no shared memory\nUCX_TLS = tcp\n");
        try (Instance instance =
                        new Instance().set("ucx.config", file.toString()).set("ucx.injectLimit", 100);
                Lab lab = instance.lab("ucx")) {
            assertThat(lab.offer().remark()).endsWith(" with tcp/lo");
            Node one = lab.node();
            Node other = lab.node();
            for (int size : new int[] {0, 8, 9000, 1 << 20}) {
                Traffic.exchange(lab, one, other, size);
            }
            assertThatThrownBy(() -> one.endpoint().inject(new byte[101], 0, 101, one.peer(other)))
                    .hasMessageContaining("100");

            Files.writeString(file, "UCX_TLS=tcp\nTLS=sm\n");
            assertThatThrownBy(lab::offer).hasMessageContainingAll(file.toString(), "line 2");
        }
    }

    @Test
    void addressThatWasCutOrChangedNeverReachesUcx() {
        try (Lab lab = Setup.UCX.lab()) {
            Node node = lab.node();
            String text = node.endpoint().address().text();
            String changed = text.substring(0, 20) + (text.charAt(20) == 'A' ? 'B' : 'A') + text.substring(21);
            for (String bad : List.of(text.substring(0, text.length() - 4), changed, "fi_ucx://")) {
                assertThatThrownBy(() -> node.peers().insert(new Address(bad))).hasMessageContaining("cut or changed");
            }
        }
    }

    private Path libraryOfVersion(int minor) throws Exception {
        return compile(
                "v" + minor, "void ucp_get_version(int *a, int *b, int *c) { *a = 1; *b = " + minor + "; *c = 0; }");
    }

    private Path compile(String name, String source) throws Exception {
        Path library = folder.resolve(name + ".so");
        Path file = Files.writeString(folder.resolve(name + ".c"), source);
        assertThat(CLibrary.output("cc", "-shared", "-fPIC", "-o", library.toString(), file.toString()))
                .isEmpty();
        return library;
    }
}
