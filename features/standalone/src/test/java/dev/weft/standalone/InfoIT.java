package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code weft info}, as a user runs it. */
@Timeout(60)
class InfoIT {
    @Test
    void offerIsPrintedAsFiInfoDoes() throws Exception {
        Child.Exit exit = Command.run(
                "FI_TCP_IFACE=\"LO\" info -p TCP;^ofi_rxm -t rdm -a FI_SOCKADDR_IN -c FI_MSG|tagged -m FI_CONTEXT -d lo -f 127.0.0.1/32");

        assertThat(exit.status()).isZero();
        assertThat(String.join("\n", exit.lines())).matches("""
                provider: tcp
                    fabric: 127.0.0.1/32
                    domain: lo
                    version: \\d+\\.\\d+.*
                    type: FI_EP_RDM
                    protocol: FI_PROTO_XNET""");
    }

    @Test
    void failureGivesEveryReasonAndLibfabricsNumber() throws Exception {
        String leftOut = ": left out by FI_PROVIDER=^shm,udp,ofi_rxm,ofi_rxd,ofi_link";
        assertThat(withoutBridges(Command.run("FI_PROVIDER=^shm,udp,ofi_rxm,ofi_rxd,ofi_link info -c FI_HMEM")))
                .isEqualTo(new Child.Exit(
                        List.of(
                                "weft: no provider meets the hints",
                                "    ofi_link" + leftOut,
                                "    ofi_rxm" + leftOut,
                                "    ofi_rxd" + leftOut,
                                "    shm" + leftOut,
                                "    udp" + leftOut,
                                "    tcp: device memory (FI_HMEM) is not supported: Weft moves only buffers that the JVM can address"),
                        61));
    }

    @Test
    void whyShowsRanksAndRefusalsAfterASuccess() throws Exception {
        assertThat(withoutBridges(Command.run("info -n 127.0.0.1 -P 7 --why")).lines())
                .endsWith(
                        "    why: lo is the loopback interface",
                        "declined:",
                        "    ofi_link: answers only when it is named",
                        "    shm: the destination is no fi_shm:// address");
    }

    @Test
    void jsonHasWhatTheTextHas() throws Exception {
        JsonObject all = JsonParser.parseString(Command.run("info -s 127.0.0.1 -P 7 -p tcp -t rdm -v --why --json")
                        .lines()
                        .getFirst())
                .getAsJsonObject();

        JsonObject offer = all.getAsJsonArray("offers").get(0).getAsJsonObject();
        assertThat(offer.get("src_addr").getAsString()).isEqualTo("fi_sockaddr_in://127.0.0.1:7");
        assertThat(offer.getAsJsonObject("fi_tx_attr").get("inject_size").getAsInt())
                .isEqualTo(4096);
        assertThat(all.get("declined").toString()).contains("{\"provider\":\"shm\",\"reason\":\"not asked for\"}");
    }

    @Test
    void parametersShowTheirValueAndItsSource() throws Exception {
        assertThat(Command.run("FI_TCP_IFACE=it's;$x WEFT_JAVA_OPTS=-Dweft.tcp.portLowRange=low info -g Tcp_")
                        .lines())
                .containsSequence("# from: environment", "FI_TCP_IFACE='it'\\''s;$x'")
                .containsSequence(
                        "# from: system property",
                        "# error: -Dweft.tcp.portLowRange must be a whole number from 0 to 65535, not 'low'")
                .noneMatch(line -> line.contains("FI_PROVIDER"));
    }

    @Test
    void listHasHiddenProvidersAndThoseOfTheFolders(@TempDir Path folder) throws Exception {
        Jars.provider(folder.resolve("a.jar"), "verbs", "1.2.3");

        assertThat(Command.run("FI_PROVIDER=verbs,tcp FI_PROVIDER_PATH=" + folder + " info -l")
                        .lines())
                .containsSequence("verbs:", "    version: 1.2.3", "ucx:")
                .containsSequence("    hidden: left out by FI_PROVIDER=verbs,tcp", "udp:");
    }

    @ParameterizedTest
    @CsvSource({
        "FI_LOG_LEVEL=Info, true", "FI_LOG_LEVEL=debug FI_LOG_PROV=core FI_LOG_SUBSYS=^cq, true",
                "FI_LOG_LEVEL=trace, false",
        "FI_LOG_LEVEL=info FI_LOG_PROV=tcp, false", "FI_LOG_LEVEL=info FI_LOG_SUBSYS=^core, false", "'', false"
    })
    void logVariablesDecideWhatIsLogged(String variables, boolean logged) throws Exception {
        assertThat(Command.run(variables + " info -p shm")
                        .lines()
                        .contains("weft: INFO: not offered: tcp: not asked for"))
                .isEqualTo(logged);
    }

    @Test
    void versionNamesBothVersions() throws Exception {
        assertThat(String.join("\n", Command.run("info --version").lines()))
                .matches("weft: \\d+\\.\\d+.*\nlibfabric api: 2.6");
    }

    /** Their reasons depend on what the host has installed. */
    private static Child.Exit withoutBridges(Child.Exit exit) {
        return new Child.Exit(
                exit.lines().stream()
                        .filter(line -> !line.matches(" +(libfabric|ucx): .*"))
                        .toList(),
                exit.status());
    }
}
