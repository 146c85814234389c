package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Address;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointType;
import dev.weft.api.Event;
import dev.weft.api.Flags;
import dev.weft.api.RegionOptions;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The providers of C libfabric, as Weft's. A process keeps the library that it has loaded, so each test starts its own. */
@Timeout(600)
class BridgeIT {
    @TempDir
    static Path folder;

    @AutoClose
    final Namespace namespace = new Namespace();

    BridgeIT() throws IOException {}

    @BeforeAll
    static void buildStrictProvider() throws Exception {
        CPeer.program(); // skips these tests where there is no libfabric
        compile("libstrict-fi.so", "src/test/c/strict_provider.c", "-Wall", "-Werror", "-lfabric");
    }

    @ParameterizedTest
    @CsvSource({
        "CURRENT, libfabric-shm/RELIABLE_DATAGRAM",
        "SYSTEM, strict/RELIABLE_DATAGRAM libfabric-tcp/CONNECTED libfabric-udp/DATAGRAM"
    })
    void providersConform(CLibrary library, String runs) throws Exception {
        assertConforms(library, runs);
    }

    @ParameterizedTest
    @EnabledIfSystemProperty(named = "weft.libfabric.matrix", matches = "true", disabledReason = "these take minutes")
    @CsvSource({
        "CURRENT, libfabric-tcp/RELIABLE_DATAGRAM sockets/RELIABLE_DATAGRAM libfabric-tcp;ofi_rxm/RELIABLE_DATAGRAM",
        "CURRENT, libfabric-tcp/CONNECTED libfabric-udp/DATAGRAM",
        "SYSTEM, libfabric-shm/RELIABLE_DATAGRAM net/RELIABLE_DATAGRAM"
    })
    void otherProvidersConform(CLibrary library, String runs) throws Exception {
        assertConforms(library, runs);
    }

    @ParameterizedTest
    @EnumSource
    void loadingHooksAndFaults(CLibrary library) throws Exception {
        assertPasses(library.load(checks(
                "libraryIsLoadedOnlyForANameThatCouldBeItsOwn",
                "hooksSeeItsOperations",
                "javaRxmRunsOverItsConnections",
                "killedPeerFailsWhatIsOutstanding")));
    }

    @Test
    void linkTakesItAsAPath() throws Exception {
        assertPasses(CLibrary.CURRENT.load(checks("linkRunsOverItsEndpoints")));
    }

    @Test
    void longUseLeavesNothingBehind() throws Exception {
        List<String> optimising = List.of("-XX:TieredStopAtLevel=4");
        assertPasses(CLibrary.CURRENT.load(Child.java(
                BridgeChecks.class,
                optimising,
                "tenMillionMessagesAllocateNothing",
                "closeRacesWithSendsAndLeavesNothing")));
    }

    @Test
    void deniedNativeAccessNamesItsFlag() throws Exception {
        ProcessBuilder command = Child.java(
                BridgeChecks.class, List.of("--illegal-native-access=deny"), "deniedNativeAccessNamesItsFlag");
        command.command().removeIf(word -> word.startsWith("--enable-native-access"));
        assertThat(Command.run(namespace.enter(command)).lines()).contains("passed deniedNativeAccessNamesItsFlag");
    }

    @Test
    void demandsOfHardwareAreMet() throws Exception {
        ProcessBuilder command =
                checks("narrowTagsAndDataAreRefusedAndNotCut", "regionBelongsToAnEndpointAndHoldsItsArena");
        command.environment().put("STRICT_NARROW", "1");
        assertPasses(withStrict(CLibrary.SYSTEM.load(command)));
    }

    @Test
    void twentyUpdatesLeakNothing() throws Exception {
        assertPasses(CLibrary.SYSTEM.load(checks("updatesUnderUseLeakNoClassLoader")));
    }

    @ParameterizedTest
    @EnumSource
    void processEndsNormallyOnSigtermAfterTheUninstall(CLibrary library) throws Exception {
        ProcessBuilder command = library.load(checks("signalsStayTheJvms"));
        command.environment().remove("IPATH_NO_BACKTRACE");
        try (Child child = new Child(namespace.enter(command))) {
            assertThat(child.readLine()).isEqualTo("waiting");
            child.handle().destroy();
            assertThat(child.finish()).isEqualTo(new Child.Exit(List.of("the hook ran"), 143));
        }
    }

    @ParameterizedTest
    @CsvSource({"SYSTEM, CONNECTED", "CURRENT, RELIABLE_DATAGRAM"})
    void javaTcpTalksToLibfabricTcp(CLibrary library, EndpointType type) throws Exception {
        try (Lab lab =
                new Lab(Platform.registry(), () -> Platform.defaults("tcp").endpointType(type))) {
            Node node = lab.node();
            boolean connected = type == EndpointType.CONNECTED;
            Address own = connected
                    ? node.domain().listen(node.events()).address()
                    : node.endpoint().address();
            List<String> options = List.of("-Dprovider=libfabric-tcp", "-Dtype=" + type, "-Dpeer=" + own);
            try (Child child = new Child(library.load(Child.java(BridgeChecks.class, options, "echo")))) {
                Address other = child.readAddress();
                if (connected) {
                    node.accept(lab.nextEvent(node, Event.Requested.class).request(), new byte[0]);
                }
                long peer = connected ? Endpoint.CONNECTED_PEER : node.peers().insert(other);
                for (int size : new int[] {1, 5000, 1 << 20}) {
                    byte[] message = lab.bytes(size);
                    byte[] echoed = node.receiveUntagged(size, 0);
                    byte[] written = new byte[size];
                    long key = node.domain()
                            .register(MemorySegment.ofArray(written), RegionOptions.WRITE_ONLY)
                            .key();
                    node.endpoint().send(message, 0, size, peer, 0, key, Flags.DATA, 0);
                    assertThat(lab.next(node, 2)).allSatisfy(Done::succeeded);
                    assertThat(List.of(Arrays.mismatch(echoed, message), Arrays.mismatch(written, message)))
                            .containsOnly(-1);
                }
                node.endpoint().send(new byte[0], 0, 0, peer, 0);
                lab.next(node).succeeded();
                assertThat(child.finish()).isEqualTo(new Child.Exit(List.of("passed echo"), 0));
            }
        }
    }

    @Test
    void variablesThatBothReadAreAppliedOnce() throws Exception {
        assertThat(providers("FI_PROVIDER=sockets info")).containsOnly("sockets");
        assertThat(providers("FI_PROVIDER=libfabric-udp info")).containsOnly("libfabric-udp");
        assertThat(providers("FI_PROVIDER=^tcp info -p libfabric-tcp")).containsOnly("libfabric-tcp");
        assertThat(providers("FI_LIBFABRIC_ALWAYS=yes info -t RDM"))
                .containsSubsequence("tcp", "shm", "sockets")
                .doesNotContain("libfabric-shm");
        assertThat(providers("FI_PROVIDER_PATH=" + folder + " info -t RDM")).contains("tcp", "strict");
        // The library's own perf hook would say at this level that it has been installed.
        assertThat(weft("FI_HOOK=perf FI_LOG_LEVEL=trace perf -p libfabric-shm -t latency -S 8 -I 10"))
                .anyMatch(line -> line.contains("libfabric-shm"))
                .noneMatch(line -> line.matches("libfabric:.*hook.*"));
    }

    @Test
    void badLibraryGivesItsReason(@TempDir Path bad) throws Exception {
        Path old = compile(
                "old.so",
                Files.writeString(bad.resolve("old.c"), "int fi_version(void) { return 0x1000b; }")
                        .toString());
        Path wrong = compile(
                "wrong.so",
                Files.writeString(bad.resolve("wrong.c"), "int other;").toString());
        Path cut = Files.write(bad.resolve("cut.so"), Arrays.copyOf(Files.readAllBytes(old), 5000));
        Map.of(
                        old,
                        "has version 1.11",
                        wrong,
                        "lacks fi_version",
                        cut,
                        "is truncated",
                        bad.resolve("none"),
                        "does not exist")
                .forEach((file, reason) -> assertThat(weft("FI_LIBFABRIC_LIBRARY=" + file + " info -p verbs"))
                        .anyMatch(line -> line.contains("libfabric: ")
                                && line.contains(file.toString())
                                && line.contains(reason)));
        assertThat(weft("FI_LIBFABRIC_LIBRARY=" + bad.resolve("none") + " info --why"))
                .contains("provider: shm")
                .anyMatch(line -> line.matches(" +libfabric: .*does not exist"));
    }

    private void assertConforms(CLibrary library, String runs) throws Exception {
        Object[] arguments = runs.split(" ", -1);
        ProcessBuilder command = Child.java(BridgeSuite.class, List.of("-Dweft.libfabric.timeout=3"), arguments);
        Child.Exit exit = Command.run(namespace.enter(withStrict(library.load(command))));
        System.out.println(library + " " + exit.lines());
        assertThat(exit.lines()).hasSameSizeAs(arguments).allMatch(line -> line.matches("\\S+: \\d{2,} passed.*"));
        assertThat(exit.status()).isZero();
    }

    private void assertPasses(ProcessBuilder command) throws Exception {
        Child.Exit exit = Command.run(namespace.enter(command));
        assertThat(exit.lines()).isNotEmpty().allMatch(line -> line.startsWith("passed "));
        assertThat(exit.status()).isZero();
    }

    private List<String> providers(String line) {
        return weft(line).stream()
                .filter(each -> each.startsWith("provider: "))
                .map(each -> each.substring("provider: ".length()))
                .toList();
    }

    private List<String> weft(String line) {
        return Assertions.assertDoesNotThrow(
                () -> Command.run(namespace.enter(Command.of(line))).lines());
    }

    private static ProcessBuilder checks(Object... names) {
        return Child.java(BridgeChecks.class, List.of(), names);
    }

    private static ProcessBuilder withStrict(ProcessBuilder command) {
        command.environment().put("FI_PROVIDER_PATH", folder.toString());
        return command;
    }

    private static Path compile(String name, String... arguments) throws InterruptedException {
        Path library = folder.resolve(name);
        Stream<String> command = Stream.of("cc", "-shared", "-fPIC", "-O1", "-o", library.toString());
        assertThat(CLibrary.output(Stream.concat(command, Stream.of(arguments)).toArray(String[]::new)))
                .isEmpty();
        return library;
    }
}
