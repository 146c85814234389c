package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Capability;
import dev.weft.api.EndpointInfo;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.PeerPath;
import dev.weft.api.Place;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When {@code ofi_link} is offered, and over what. */
class LinkDiscoveryIT {
    @AutoClose
    static final Instance WEFT = new Instance();

    @ParameterizedTest(name = "FI_PROVIDER={0}, hints name {1}")
    @CsvSource(delimiter = '|', textBlock = """
            ''            | ofi_link              | shm, tcp, udp;ofi_rxd
            ''            | OFI_LINK;^shm         | tcp, udp;ofi_rxd
            ''            | tcp;ofi_link          | tcp
            ''            | udp;ofi_rxd;ofi_link  | udp;ofi_rxd
            ''            |                       |
            ''            | tcp                   |
            ofi_link      |                       | shm, tcp, udp;ofi_rxd
            ofi_link      | ofi_link              | shm, tcp, udp;ofi_rxd
            tcp           | ofi_link              | tcp
            tcp           |                       |
            udp,shm       | ofi_link              | shm, udp;ofi_rxd
            tcp;ofi_rxm   | ofi_link              | tcp;ofi_rxm
            tcp,ofi_link  |                       | tcp
            tcp;ofi_link  |                       | tcp
            ^shm          | ofi_link              | tcp, udp;ofi_rxd
            ^ofi_rxd      | ofi_link              | shm, tcp
            ^ofi_link     | ofi_link              |
            ^shm,tcp,udp  | ofi_link              |
            """)
    void filterLimitsThePathsAndNeverTheLink(String filter, String asked, String paths) throws Exception {
        WEFT.set("provider", filter);
        List<Offer> offers =
                WEFT.registry.explain(Platform.defaults(asked).build()).offers();
        assertThat(offers.stream().filter(offer -> offer.provider().contains("link")))
                .extracting(offer -> offer.provider() + " " + offer.remark())
                .isEqualTo(paths == null ? List.of() : List.of("ofi_link over " + paths));
        if (paths != null) {
            try (Lab lab = WEFT.lab(asked)) {
                Traffic.exchange(lab, lab.node(), lab.node(), 100_000);
                assertThat(WEFT.weft.monitor().endpoints())
                        .flatExtracting(EndpointInfo::paths)
                        .extracting(PeerPath::provider)
                        .containsOnly(paths.split(", ", -1)[0]);
            }
        }
    }

    @Test
    void loopbackParameterKeepsEveryPathOnThisHost() throws Exception {
        try (Instance weft = new Instance().set("ofi_link.loopback", "yes");
                Node node = new Node(
                        weft.registry, Hints.builder().provider("ofi_link").build())) {
            assertThat(node.domain().offer().capabilities()).doesNotContain(Capability.REMOTE_PEERS);
            assertThat(node.endpoint().address().toString()).matches("fi_link://shm=\\w+(,[\\w+]+=127.0.0.1:\\d+)+");
        }
    }

    @Test
    void hostAndPortOfTheHintsBecomeAnAddress() {
        Hints hints = Platform.defaults("ofi_link")
                .destination(new Place("localhost", "4711"))
                .build();
        assertThat(Platform.registry().offers(hints).getFirst().remoteAddress())
                .hasToString("fi_link://127.0.0.1:4711");
    }

    @Test
    void shmIsPassedOverWhereThePeersMemoryCannotBeReached(@TempDir Path folder) throws Exception {
        try (Instance elsewhere = new Instance().set("shm.directory", folder.toString());
                Lab far = elsewhere.lab("ofi_link");
                Lab near = Platform.lab("ofi_link")) {
            Node sender = far.node();
            sender.send(new byte[1], near.node(), 1, 0);
            far.next(sender).succeeded();
            assertThat(elsewhere.weft.monitor().endpoints().getFirst().paths())
                    .extracting(PeerPath::provider)
                    .containsExactly("tcp");
        }
    }
}
