package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import dev.weft.control.Answer;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.TabularData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Each command, through the socket of a real Felix. */
@Timeout(90)
class ControlVerbsIT {
    @TempDir
    Path folder;

    @Test
    void hooksGoWhereTheyAreSentAndTheirFiguresAreBeansToo() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName stats;
        try (Steered weft = new Steered(folder);
                Lab shm = weft.instance.lab("shm");
                Lab rxm = weft.instance.lab("ofi_rxm")) {
            Node sender = shm.node();
            Node receiver = shm.node();
            rxm.node();
            long number = weft.instance.weft.monitor().numberOf(sender.endpoint());
            assertThat(weft.text("stats")).contains("hook add perf");
            assertThat(weft.text("hook add noop@rxm")).isEqualTo("noop is on 1 of 3 open endpoints");
            assertThat(weft.text("hook add OFI_HOOK_PERF@" + number)).isEqualTo("perf is on 1 of 3 open endpoints");
            assertThat(weft.text("status"))
                    .contains("hooks: noop@ofi_rxm;perf@" + number, "ofi_hook_perf > shm ")
                    .containsPattern("ofi_hook_noop > ofi_rxm \\S+ > tcp ")
                    .containsPattern("(?m)^shm +\\S+ +core +2 +available");

            for (int i = 0; i < 7; i++) {
                Traffic.exchange(shm, sender, receiver, 100);
            }
            JsonObject sent = weft.json("stats")
                    .getAsJsonObject()
                    .getAsJsonObject("reports")
                    .getAsJsonObject("perf")
                    .getAsJsonObject("tables")
                    .getAsJsonArray("total")
                    .get(0)
                    .getAsJsonObject();
            assertThat(List.of(sent.get("count").getAsLong(), sent.get("bytes").getAsLong()))
                    .containsExactly(7L, 700L);

            stats = beanWith(server, "noop@ofi_rxm");
            CompositeData row = ((TabularData) server.getAttribute(stats, "perf.total")).get(new Object[] {0L});
            assertThat(row.getAll(new String[] {"operation", "count", "bytes"})).containsExactly("send", 7L, 700L);
            assertThat(server.getMBeanInfo(stats).getAttributes())
                    .anyMatch(each -> each.getName().equals("perf.total"));
            assertThat(weft.text("stats --reset")).contains(" 700 ");
            assertThat(weft.text("stats")).doesNotContain(" 700 ");
            Traffic.exchange(shm, sender, receiver, 12_345);
            server.invoke(stats, "reset", null, null);
            assertThat(weft.text("stats")).doesNotContain(" 12345 ");

            assertThat(weft.text("hook add trace")).isEqualTo("trace is on 3 of 3 open endpoints");
            assertThat(weft.text("hook remove trace@tcp")).isEqualTo("trace is on 2 of 3 open endpoints");
            Traffic.exchange(shm, sender, receiver, 100);
            weft.text("trace out.json");
            assertThat(folder.resolve("out.json")).content().contains("traceEvents");

            weft.text("param control.jmx off");
            Instance.await(() -> !server.isRegistered(stats));
        }
    }

    @Test
    void bundlesComeAndGoWithTheirFragments() throws Exception {
        try (Steered weft = new Steered(folder);
                Lab lab = weft.instance.lab("shm")) {
            for (String name : List.of("shm", "rxm", "ofi_rxd", "perf", "ofi_hook_noop")) {
                JsonObject went = weft.json("uninstall " + name).getAsJsonObject();
                JsonObject came = weft.json("install " + name).getAsJsonObject();
                assertThat(came.getAsJsonArray("installed").asList())
                        .hasSameSizeAs(
                                Platform.bundles(file -> file.startsWith("weft-" + name.replaceAll(".*_", "") + "-")))
                        .hasSameElementsAs(went.getAsJsonArray("uninstalled").asList());
            }
            assertThat(weft.text("install shm")).isEqualTo("shm is installed already");

            weft.text("uninstall noop");
            Node old = lab.node();
            assertThat(weft.text("hook add noop")).endsWith("0 of 1 open endpoints; it attaches after 'install noop'");
            weft.text("install noop");
            assertThat(weft.text("status")).contains("ofi_hook_noop > shm");

            List<Path> release = Jars.release(folder.resolve("new"), "shm", "7.0.0");
            assertThat(weft.json("update shm new/" + release.getFirst().getFileName())
                            .getAsJsonObject()
                            .getAsJsonArray("installed"))
                    .hasSameSizeAs(release);
            Traffic.exchange(lab, old, lab.node(), 100);
            assertThat(weft.text("status"))
                    .containsPattern("shm +7.0.0 +core +1 +available")
                    .containsPattern("shm +0\\S+ +core +1 +no longer installed");

            Jars.fixture(folder.resolve("library.jar"), "test.library", "1.0.0", Map.of(), Map.of());
            assertThat(weft.text("install library.jar")).isEqualTo("installed test.library 1.0.0");
            assertThat(weft.text("uninstall test.library")).isEqualTo("uninstalled test.library 1.0.0");
        }
    }

    @Test
    void parameterIsInEffectOnReturnAndLeavesTheOthers() throws Exception {
        try (Steered weft = new Steered(folder)) {
            weft.instance.set("drainMillis", 77);
            assertThat(weft.text("param FI_HOOK noop")).isEqualTo("hook = 'noop' (config_admin)");
            assertThat(weft.instance.weft.monitor().hooks()).containsExactly("noop");
            weft.text("param provider ^udp");
            assertThat(weft.text("status --why")).containsPattern("(?s)declined:.*udp ");
            assertThat(weft.text("param shm.directory here")).contains("'" + folder.resolve("here") + "'");
            assertThat(weft.text("param hook --unset")).isEqualTo("hook = '' (default)");
            assertThat(weft.text("param")).containsPattern("drainMillis +77 +config_admin");
            assertThat(weft.text("param weft.control.socket"))
                    .contains("control.socket = 'yes' (default)", "FI_CONTROL_SOCKET");
        }
    }

    @Test
    void mistakesAreNamedAndChangeNothing() throws Exception {
        Files.writeString(folder.resolve("text.jar"), "no jar");
        Path control = Platform.bundles(name -> name.startsWith("weft-control")).getFirst();
        Path tcp = Platform.bundles(name -> name.startsWith("weft-tcp")).getFirst();
        String cases = """
                2 | instal | did you mean 'install'
                2 | status now | 'now' is one word too many; usage: status [--why]
                2 | stats --rest | there is no option --rest
                2 | hook add | the hook's name is missing
                2 | hook add perf@ | missing after the @
                2 | update shm | the jar is missing
                1 | hook add pref | no hook is named 'pref' (did you mean 'perf'?)
                1 | hook add shm | no hook is named 'shm'
                1 | hook add perf@smh | no provider is named 'smh'
                1 | hook add perf@99 | no open endpoint has the number 99
                1 | hook add \033[2J | no hook is named '?[2J'
                1 | hook remove perf | has not been asked for
                1 | install verbs | of the distribution is named 'verbs'
                1 | install engine | of the distribution is named 'engine'
                1 | install absent.jar | there is no file FOLDER/absent.jar
                1 | install text.jar | cannot read FOLDER/text.jar as a jar
                1 | install CONTROL | the commands themselves need dev.weft.control
                1 | uninstall smh | did you mean 'shm'
                1 | uninstall shm:9 | has no version 9
                1 | uninstall dev.weft.control | the commands themselves need dev.weft.control
                1 | uninstall com.google.gson | the commands themselves need com.google.gson
                1 | uninstall org.apache.felix.configadmin | the commands themselves need
                1 | uninstall dev.weft.registry | is no provider or hook
                1 | update dev.weft.control CONTROL | the commands themselves need
                1 | update shm TCP | is the bundle dev.weft.tcp, but shm is dev.weft.shm
                1 | trace out.json | 'hook add trace' starts that
                1 | trace absent/out.json | there is no folder FOLDER/absent
                1 | param drainMilis 5 | did you mean 'drainMillis'
                1 | param drainMillis soon | drainMillis must be a whole number from 0
                1 | param control.socket of | must be yes, on
                1 | param hook perf;tarce | no hook is named 'tarce'
                1 | param provider shm,tpc | no provider is named 'tpc'
                """;
        try (Steered weft = new Steered(folder)) {
            String before = weft.text("status") + weft.text("param");
            for (String line : cases.lines().toList()) {
                String[] parts = line.replace("CONTROL", control.toString())
                        .replace("TCP", tcp.toString())
                        .replace("FOLDER", folder.toString())
                        .split(" \\| ", -1);
                Answer answer = weft.ask(parts[1]);
                assertThat(answer.text()).as(line).contains(parts[2]);
                assertThat(answer.status()).as(line).isEqualTo(Integer.parseInt(parts[0]));
                assertThat(answer.json()).startsWith("{\"error\":").doesNotContain("\033");
            }
            assertThat(weft.text("status") + weft.text("param")).isEqualTo(before);
            assertThat(weft.instance.stopped()).isEmpty();
            assertThat(folder.resolve("out.json")).doesNotExist();
        }
    }

    /** The Stats bean of the Weft that has been asked for this hook, among all of this JVM. */
    static ObjectName beanWith(MBeanServer server, String hook) throws Exception {
        while (true) {
            for (ObjectName status : server.queryNames(new ObjectName("dev.weft:type=Status,*"), null)) {
                ObjectName stats = new ObjectName("dev.weft:type=Stats,instance=" + status.getKeyProperty("instance"));
                if (List.of((String[]) server.getAttribute(status, "hooks")).contains(hook)
                        && server.isRegistered(stats)) {
                    return stats;
                }
            }
            Thread.sleep(20);
        }
    }
}
