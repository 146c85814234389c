package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.ErrorCode;
import dev.weft.api.Explanation;
import dev.weft.api.FabricException;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.job.TransportComponent;
import dev.weft.job.select.OfiComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which component and provider a job runs on, and what rank 0 says of it. */
class JobSelectionIT {
    private static final String DUMP = "_CAPABILITY_SETS_DEBUG=1 ";

    @ParameterizedTest
    @CsvSource({
        "'', ofi_link, ofi_link",
        "PROVIDER=default, ofi_link, default",
        "PROVIDER=minimal, ofi_link, minimal",
        "PROVIDER=TCP, tcp, tcp",
        "PROVIDER=tcp;ofi_rxm, tcp;ofi_rxm, tcp;ofi_rxm",
        "PROVIDER=tcp;ofi_link, ofi_link, ofi_link",
        "PROVIDER=tpc, ofi_link, default"
    })
    void roundsGoByNameThenDefaultThenMinimal(String settings, String provider, String set) throws Exception {
        String said = new Crew(DUMP + settings).run(Talk::allToAll).said();
        assertThat(said.lines()).contains("libfabric provider: " + provider, "capability set: " + set);
        assertThat(said.contains("without ofi_link's secret")).isEqualTo(!provider.equals("ofi_link"));
        assertThat(said.contains("skips tpc")).isEqualTo(settings.contains("tpc"));
    }

    @Test
    void providerThatMissesTheDefaultSetGetsTheMinimal() throws Exception {
        Crew crew = new Crew(DUMP + "PROVIDER=default");
        crew.spy.replace(
                "offers",
                (_, real) -> ((List<?>) real.call())
                        .stream()
                                .filter(offer -> ((Offer) offer).provider().equals("tcp"))
                                .toList());
        assertThat(crew.run(Talk::allToAll).said()).contains("provider: tcp\ncapability set: minimal");
    }

    @Test
    void candidateThatWillNotOpenIsSkippedWithItsReason() throws Exception {
        Crew crew = new Crew(DUMP + "PROVIDER=tcp");
        crew.spy.replace("openDomain", (arguments, real) -> {
            if (((Offer) arguments[0]).provider().equals("tcp")) {
                throw new FabricException(ErrorCode.IO, "the device is on fire");
            }
            return real.call();
        });
        assertThat(crew.run(Talk::allToAll).said())
                .contains("skips tcp: the device is on fire", "provider: tcp;ofi_rxm");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "PROVIDER=shm", "PROVIDER=default"})
    void shmIsNotUsedBetweenHosts(String settings) throws Exception {
        assertThat(new Crew(settings, 0, 1).run(Talk::allToAll).store.get("card-1"))
                .contains("tcp=127.0.0.1")
                .doesNotContain("shm");
        assertThat(new Crew(settings, 0, 0).start().store.get("card-1")).contains("shm");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ofi_link;^shm", "^shm", "nothing;^shm"})
    void exclusionInTheNameBeatsTheOrder(String name) throws Exception {
        assertThat(new Crew("PROVIDER=" + name).run(Talk::allToAll).store.get("card-1"))
                .contains("fi_link")
                .doesNotContain("shm");
    }

    @Test
    void unusedRdmaDeviceIsMentionedOnce(@TempDir Path devices) throws Exception {
        Files.createDirectory(devices.resolve("mlx5_0"));
        Crew crew = new Crew("");
        crew.rdmaDevices = devices;
        assertThat(crew.start().said())
                .containsOnlyOnce("the RDMA device mlx5_0 is present, but ofi_link does not use it");
    }

    @Test
    void componentsGoThroughTheirLifeCycleByPriority() throws Exception {
        List<String> steps = new ArrayList<>();
        Crew crew = new Crew("", 0);
        crew.components = List.of(
                new Made("low", 10, "", steps),
                new OfiComponent(),
                new Made("good", 50, "", steps),
                new Made("blind", 70, "open", steps),
                new Made("shy", 60, "query", steps));
        assertThat(crew.start().said()).isEmpty();
        assertThat(String.join(" ", steps))
                .isEqualTo("low.register good.register blind.register shy.register blind.open blind.close"
                        + " shy.open shy.query shy.close good.open good.query good.init good.close");
    }

    @Test
    void mxmWithoutADeviceStepsAsideQuietly() throws Exception {
        assertThat(withUcx("OMPI_MCA_mtl_mxm_priority=50", null).start().said()).isEmpty();
        assertThatThrownBy(() -> withUcx("OMPI_MCA_mtl=^ofi", null).start())
                .hasMessageEndingWith("mxm finds no device");
        assertThatThrownBy(() -> new Crew("OMPI_MCA_mtl=mmx").start()).hasMessageContaining("did you mean 'mxm'");
    }

    @ParameterizedTest
    @CsvSource({
        "'', ofi",
        "OMPI_MCA_mtl=mxm, mxm",
        "OMPI_MCA_mtl_mxm_priority=41, mxm",
        "OMPI_MCA_mtl_ofi_priority=29, mxm",
        "OMPI_MCA_mtl_mxm_priority=41 OMPI_MCA_mtl_mxm_np=3, ofi",
        "OMPI_MCA_mtl_mxm_priority=41 OMPI_MCA_mtl_mxm_np=2, mxm"
    })
    void priorityAndSizeDecide(String settings, String component) throws Exception {
        assertThat(withUcx("OMPI_MCA_mtl_base_verbose=1 " + settings, "1.22.0")
                        .start()
                        .said())
                .contains("chose " + component);
    }

    @Test
    void ranksThatChooseDifferentlyFailSayingWho() {
        assertThatThrownBy(() -> withUcx("1:OMPI_MCA_mtl=mxm", "1.22.0").start())
                .hasMessageContainingAll("rank 1 chose mxm", "rank 0 chose ofi");
    }

    @ParameterizedTest
    @CsvSource({
        "1.22.0, '', 0, 0, opened UCX 1.22",
        "1.22.0, OMPI_MCA_mtl_mxm_bulk_connect=1, 2, 2, opened",
        "1.13.1, OMPI_MCA_mtl_mxm_bulk_disconnect=0, 0, 2, written for 1.22",
        "1.12.0, OMPI_MCA_mtl_mxm_bulk_connect=1, 0, 2, are off"
    })
    void bulkSettingsFollowTheVersion(String version, String settings, int atStart, int inAll, String said)
            throws Exception {
        Crew crew = withUcx("OMPI_MCA_mtl=mxm OMPI_MCA_mtl_mxm_verbose=1 " + settings, version);
        crew.run(job -> {
            if (job.rank() == 0) {
                assertThat(crew.spy.calls("send")).hasSize(atStart);
            }
            assertThat(job.messages().largestTag()).isEqualTo((1 << 30) - 1);
        });
        assertThat(crew.spy.calls("send")).hasSize(inAll);
        assertThat(crew.said()).contains(said);
    }

    /** Makes tcp pass for this version of UCX, or hides UCX. */
    private static Crew withUcx(String settings, String version) {
        Crew crew = new Crew(settings);
        crew.spy.replace(
                "explain",
                (_, _) -> new Explanation(
                        version == null
                                ? List.of()
                                : List.of(Platform.registry()
                                        .offers(Platform.defaults("tcp").build())
                                        .getFirst()
                                        .withRemark("UCX " + version + " with tcp/lo")),
                        List.of()));
        crew.spy.replace(
                "offers",
                (arguments, real) -> "ucx".equals(((Hints) arguments[0]).provider())
                        ? Platform.registry().offers(Platform.fastest("tcp").build())
                        : real.call());
        return crew;
    }

    private record Made(String name, int priority, String failing, List<String> steps)
            implements TransportComponent, TransportComponent.Registered {
        private boolean step(String step) {
            steps.add(name + "." + step);
            return !step.equals(failing);
        }

        @Override
        public Registered register(Situation situation) {
            step("register");
            return this;
        }

        @Override
        public boolean open() {
            return step("open");
        }

        @Override
        public boolean query() {
            return step("query");
        }

        @Override
        public Plan init() {
            step("init");
            return new Plan("ofi_link", false, 31, false, true);
        }

        @Override
        public void close() {
            step("close");
        }
    }
}
