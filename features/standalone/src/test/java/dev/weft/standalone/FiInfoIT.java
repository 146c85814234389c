package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Domain;
import dev.weft.api.EndpointType;
import dev.weft.api.Fabric;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.Registry;
import dev.weft.cli.info.StrerrorCommand;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/** Discovery and error texts against C's {@code fi_info} and {@code fi_strerror}, on the library in {@code WEFT_LIBFABRIC_LIB}. */
@Timeout(120)
class FiInfoIT {
    private static final String LIBRARY = System.getenv("WEFT_LIBFABRIC_LIB");
    private static final String ON_LOOPBACK = "FI_TCP_IFACE=lo FI_UDP_IFACE=lo FI_SOCKETS_IFACE=lo ";
    private static final Pattern OFFER =
            Pattern.compile("provider: (.*)\n +fabric: (.*)\n +domain: (.*)\n.*\n +type: (.*)");

    private static final List<String> FILTERS = List.of(
            "",
            "tcp",
            "udp",
            "shm",
            "TCP,Shm",
            "udp,tcp",
            "tcp;ofi_rxm",
            "udp;ofi_rxd,shm",
            "tcp;ofi_rxm,udp",
            "ofi_rxm",
            "ofi_rxm;tcp",
            "tpc",
            "^tcp",
            "^shm",
            "^ofi_rxm",
            "^ofi_rxd",
            "^tcp;ofi_rxm",
            "^udp,ofi_rxm");

    private static final List<String> STACKS = List.of(
            "",
            "tcp",
            "udp",
            "shm",
            "ofi_rxm",
            "ofi_rxd",
            "tcp;ofi_rxm",
            "ofi_rxd;udp",
            "udp;ofi_rxm",
            "tcp;^ofi_rxm",
            "^udp");

    @BeforeAll
    static void needsLibfabric() {
        boolean tools = Stream.of(System.getenv("PATH").split(":", -1))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, "fi_info")));
        Platform.require(tools && LIBRARY != null, "fi_info, and libfabric 2.6 in WEFT_LIBFABRIC_LIB");
    }

    private static final Set<String> IN_BOTH = Set.of(
            "tcp FI_EP_RDM",
            "tcp;ofi_rxm FI_EP_RDM",
            "udp;ofi_rxd FI_EP_RDM",
            "shm FI_EP_RDM",
            "udp FI_EP_DGRAM",
            "tcp FI_EP_MSG");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''      | -t FI_EP_RDM
            tcp     | -t FI_EP_RDM
            shm     | ''
            tcp,shm | -c FI_TAGGED -t FI_EP_RDM
            ^shm    | -a FI_SOCKADDR_IN6
            ^tcp    | ''
            ''      | -a FI_SOCKADDR_IN
            ''      | -a FI_SOCKADDR
            ''      | -a FI_ADDR_STR
            ''      | -d lo
            ''      | -d shm
            ''      | -f 127.0.0.1/32
            tcp     | -n 127.0.0.1 -P 7
            smh     | ''
            """)
    void commandListsTheOffersThatCDoes(String filter, String options) throws Exception {
        String line = ON_LOOPBACK + "FI_PROVIDER=" + filter + " %s " + options;

        assertThat(offers(Command.run(line.formatted("info")), "$1 $2 $3 $4"))
                .isEqualTo(offers(inC("fi_info", line.formatted("")), "$1 $2 $3 $4"));
    }

    @Test
    void stacksAreInCsOrderUnderEveryFilterAndEachOpens() throws Exception {
        try (Instance weft = new Instance();
                Warnings _ = new Warnings()) {
            assertThat(opened(weft.registry, "")).containsExactlyInAnyOrderElementsOf(IN_BOTH);

            for (String filter : FILTERS) {
                weft.set("provider", filter);
                for (String stack : STACKS) {
                    Child.Exit c = inC(
                            "fi_info", ON_LOOPBACK + "FI_PROVIDER=" + filter + (stack.isEmpty() ? "" : " -p " + stack));
                    assertThat(opened(weft.registry, stack))
                            .as("FI_PROVIDER=%s and -p %s", filter, stack)
                            .isEqualTo(offers(c, "$1 $4"));
                }
            }
        }
    }

    @Test
    void errorTextsAreCs() throws Exception {
        PrintStream original = System.out;
        for (String number : Stream.concat(
                        IntStream.range(0, 275).mapToObj(Integer::toString),
                        Stream.of("-61", "0x109", "-0x6e", "075", "2147483647"))
                .toList()) {
            ByteArrayOutputStream printed = new ByteArrayOutputStream();
            System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
            try {
                new CommandLine(new StrerrorCommand()).execute(number);
            } finally {
                System.setOut(original);
            }
            assertThat(printed.toString(StandardCharsets.UTF_8).lines())
                    .as(number)
                    .containsExactlyElementsOf(inC("fi_strerror", number).lines());
        }
    }

    private static List<String> opened(Registry registry, String stack) {
        List<Offer> offers = registry.explain(Hints.builder()
                        .endpointType(null)
                        .localHost("127.0.0.1")
                        .provider(stack)
                        .build())
                .offers();
        for (Offer offer : offers) {
            try (Fabric fabric = registry.openFabric(offer)) {
                Domain domain = fabric.openDomain(offer);
                if (offer.endpointType() == EndpointType.CONNECTED) {
                    domain.listen(domain.openEventQueue());
                } else {
                    domain.openEndpoint(domain.openAddressVector(), domain.openCompletionQueue());
                }
            }
        }
        return offers.stream()
                .map(offer -> offer.provider() + " " + offer.endpointType().symbol())
                .toList();
    }

    private static Child.Exit inC(String tool, String line) throws IOException, InterruptedException {
        ProcessBuilder command = Command.of(tool, "LD_LIBRARY_PATH=" + LIBRARY + " " + line);
        command.environment().remove("FI_PROVIDER", ""); // to C an empty list allows nothing
        return Command.run(command);
    }

    /** C repeats an offer for each of its variants. */
    private static List<String> offers(Child.Exit exit, String form) {
        return OFFER.matcher(String.join("\n", exit.lines()))
                .results()
                .filter(offer -> IN_BOTH.contains(offer.group(1) + " " + offer.group(4)))
                .map(offer -> OFFER.matcher(offer.group()).replaceFirst(form))
                .distinct()
                .toList();
    }
}
