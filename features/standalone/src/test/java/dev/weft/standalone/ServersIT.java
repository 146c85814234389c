package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The bundles in other people's frameworks, serving this JVM through the example's echo bundle. */
@Timeout(600)
class ServersIT {
    @TempDir
    Path folder;

    private final int port = MessengerIT.freePort();

    ServersIT() throws IOException {}

    @Test
    void karafUpgradesAndRollsBackTheProviderUnderTrafficAndRecordsIt() throws Exception {
        Path echo = Projects.jar("echo-bundle", "");
        try (Karaf karaf = new Karaf(Files.createDirectory(folder.resolve("karaf")))) {
            karaf.append(
                    "etc/dev.weft.cfg",
                    "tcp.connectTimeoutSeconds = 77",
                    "logLevel = loud",
                    "control.directory = " + folder.resolve("control"));
            karaf.append("etc/com.example.echo.cfg", "port = " + port, "secret = " + EchoTraffic.SECRET);
            karaf.awaitLog("Added feature repository 'mvn:dev.weft");
            String shown = karaf.shell(
                    "feature:install weft-messenger weft-tcp weft-commands",
                    "bundle:install -s " + echo.toUri(),
                    "weft:param tcp.connectTimeoutSeconds",
                    "config:meta dev.weft");
            assertThat(shown).contains("= '77' (config_admin)", "tcp.iface", "The interfaces to offer");
            assertThat(karaf.log()).containsPattern("WARN.*logLevel in Config Admin must be");

            try (EchoTraffic traffic = new EchoTraffic(port)) {
                traffic.awaitFlowOver("tcp");
                changeTcp(karaf, traffic);

                karaf.shell("feature:install weft-shm weft-trace", "weft:hook add trace");
                traffic.awaitFlowOver("shm");
                assertThat(recordedEvents(karaf, traffic)).contains("dev.weft.Call", "dev.weft.Completion");

                karaf.shell(
                        "feature:install weft weft-mpi weft-libfabric weft-ucx weft-rxm weft-perf weft-debug weft-profile weft-noop");
                traffic.awaitFlowOver("shm");
            }
            assertThat(karaf.shell("bundle:list -s"))
                    .doesNotContainPattern("(Installed|Failure|Waiting).*dev.weft")
                    .containsPattern(Platform.hasFragments() ? "Resolved.*dev.weft.shm.linux" : "dev.weft.shm");
            assertThat(karaf.log())
                    .doesNotContain("Should be wired to: dev.weft", "Should be wired to: com.", "| ERROR");
        }
    }

    /** tcp is the only path, so the traffic has no other way meanwhile. */
    private void changeTcp(Karaf karaf, EchoTraffic traffic) throws Exception {
        Path newer = Jars.release(folder.resolve("newer"), "tcp", "0.2.0").getFirst();
        Path features = Files.writeString(folder.resolve("features.xml"), """
                <features xmlns="http://karaf.apache.org/xmlns/features/v1.6.0" name="newer">
                  <feature name="weft-tcp" version="0.2.0"><feature>weft-core</feature><bundle>%s</bundle></feature>
                </features>""".formatted(newer.toUri()));
        Path original = Platform.bundles(name -> name.startsWith("weft-tcp-")).getFirst();
        karaf.shell("feature:repo-add " + features.toUri());
        for (List<String> step : List.of(
                List.of("feature:install --upgrade weft-tcp/0.2.0", "0.2.0"),
                List.of("feature:install --upgrade weft-tcp/0.1.0.SNAPSHOT", "0.1.0"),
                List.of("bundle:update dev.weft.tcp " + newer.toUri(), "0.2.0"),
                List.of("bundle:update dev.weft.tcp " + original.toUri(), "0.1.0"))) {
            String status = karaf.shell(step.getFirst(), "weft:status --json");
            assertThat(Pattern.compile("\"name\":\"tcp\",\"version\":\"(\\d\\.\\d\\.\\d)")
                            .matcher(status)
                            .results()
                            .map(found -> found.group(1)))
                    .as(step.getFirst() + ": " + status)
                    .containsOnly(step.getLast());
            traffic.awaitFlowOver("tcp");
        }
    }

    private Set<String> recordedEvents(Karaf karaf, EchoTraffic traffic) throws Exception {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Path file = folder.resolve("karaf.jfr");
        Command.run(Command.of(jcmd, karaf.pid() + " JFR.start name=weft"));
        traffic.awaitFlowOver("shm");
        Command.run(Command.of(jcmd, karaf.pid() + " JFR.stop name=weft filename=" + file));
        return RecordingFile.readAllEvents(file).stream()
                .map(event -> event.getEventType().getName())
                .collect(Collectors.toSet());
    }

    @Test
    void equinoxRunsTheSameBundlesAndLetsGoOfAClientThatStops() throws Exception {
        List<Path> jars = new ArrayList<>(Platform.bundles(name -> !name.contains("fileinstall")));
        jars.addAll(List.of(
                Projects.published("weft-api"), Projects.published("weft-messenger"), Projects.jar("echo-bundle", "")));
        ProcessBuilder command =
                Child.java(EquinoxMain.class, List.of("-Dstorage=" + folder, "-Dport=" + port), jars.toArray());
        int classPath = command.command().indexOf("-cp") + 1;
        command.command().set(classPath, "target/test-classes" + File.pathSeparator + "target/equinox/*");
        try (Child equinox = new Child(command)) {
            assertThat(equinox.readLine()).isEqualTo("org.eclipse.osgi has started");
            try (EchoTraffic traffic = new EchoTraffic(port)) {
                traffic.awaitFlowOver("shm");
                equinox.writeLine("dev.weft.shm");
                traffic.awaitFlowOver("tcp");
                assertThat(equinox.readLine()).isEqualTo("dev.weft.shm is collected");
            }
            equinox.writeLine("echo-bundle");
            assertThat(equinox.finish()).isEqualTo(new Child.Exit(List.of("echo-bundle is collected"), 0));
        }
    }

    @Test
    void messengerThatABundleLeavesOpenEndsWithIt() throws Exception {
        try (Instance weft = new Instance()) {
            weft.weft.install(List.of(Projects.published("weft-messenger")));
            long threads = Leftovers.threads("weft-messenger");
            weft.weft.install(List.of(Jars.fixture(
                    folder.resolve("careless.jar"),
                    "test.careless",
                    "1.0.0",
                    Map.of(
                            "Bundle-Activator",
                            "dev.weft.fixture.CarelessMessenger",
                            "Import-Package",
                            "dev.weft.api,dev.weft.messenger,org.osgi.framework"),
                    Map.of())));
            WeakReference<ClassLoader> loader = weft.loader("test.careless");
            assertThat(weft.weft.monitor().endpoints()).hasSize(1);

            weft.weft.uninstall("test.careless");

            assertThat(weft.weft.monitor().endpoints()).isEmpty();
            Instance.awaitCollected(List.of(loader));
            Instance.await(() -> Leftovers.threads("weft-messenger") == threads);
        }
    }
}
