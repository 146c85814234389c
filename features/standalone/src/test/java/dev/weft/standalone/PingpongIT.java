package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code weft pingpong} against the real {@code fi_pingpong}, and against itself. */
@Timeout(60)
class PingpongIT {
    private static final String HEADER =
            "bytes   #sent   #ack     total       time     MB/sec    usec/xfer   Mxfers/sec";

    /** The columns before those that depend on time. */
    private static final int COUNTS = HEADER.indexOf("total") + 8;

    private static Namespace network;

    private record Sides(Child.Exit server, Child.Exit client) {}

    @BeforeAll
    static void isolate() throws IOException {
        network = new Namespace();
    }

    @AfterAll
    static void leave() {
        network.close();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            CURRENT, tcp, msg, -m msg,        6, both
            SYSTEM,  tcp, msg, -m msg,        6, client
            CURRENT, tcp, rdm, -m msg,        6, both
            CURRENT, tcp, rdm, -m tagged -S all -I 2, 46, both
            CURRENT, tcp;ofi_rxm, rdm, -m msg, 6, both
            CURRENT, tcp;ofi_rxm, rdm, -m tagged -S all -I 2, 46, both
            SYSTEM,  tcp;ofi_rxm, rdm, -m tagged, 6, server
            CURRENT, udp, dgram, -m msg,      3, both
            CURRENT, udp;ofi_rxd, rdm, -m msg, 6, both
            CURRENT, udp;ofi_rxd, rdm, -m tagged -I 3, 6, both
            SYSTEM,  udp;ofi_rxd, rdm, -m tagged -I 3, 6, client
            SYSTEM,  tcp, rdm, -m tagged,     6, server
            SYSTEM,  udp, dgram, -S all,     21, client
            """)
    void completesAgainstC(CLibrary library, String provider, String type, String options, int sizes, String roles)
            throws Exception {
        String common = " -c -e " + type + " " + options;
        String name = library.nameOf(provider, type.equals("rdm"));
        if (!roles.equals("client")) {
            assertAgree(play(weft("-p " + provider + common), c(library, "-p " + name + common)), sizes);
        }
        if (!roles.equals("server")) {
            assertAgree(play(c(library, "-p " + name + common), weft("-p " + provider + common)), sizes);
        }
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            -p shm -e rdm -m tagged -S all, 46
            """)
    void completesAgainstItself(String options, int sizes) throws Exception {
        assertAgree(play(weft("-c " + options), weft("-c " + options)), sizes);
    }

    @Test
    void checkFindsWrongBytes() throws Exception {
        // With one round trip, C has nothing more to wait for than the control connection.
        Sides sides = play(c(CLibrary.CURRENT, "-p tcp -e rdm -I 1"), weft("-p tcp -e rdm -I 1 -c"));

        assertThat(sides.client())
                .isEqualTo(new Child.Exit(
                        List.of(
                                "weft: byte 0 of message 0 (64 bytes) is 0x00 and not 0x30; has the other side -c too?"),
                        1));
    }

    @Test
    void differentSizesEndBothSides() throws Exception {
        Sides sides = play(weft("-p tcp -e rdm -S 8"), weft("-p tcp -e rdm -S 100"));

        assertThat(sides.server().lines())
                .singleElement()
                .asString()
                .startsWith("weft: a message has 100 bytes and not 8;");
        assertThat(sides.client()).isEqualTo(new Child.Exit(List.of("weft: the other side has gone"), 1));
    }

    @Test
    void serverListensOnLoopbackAndNoticesAClientThatLeaves() throws Exception {
        int port = Namespace.freePort();
        try (Child server = new Child(weft("-p tcp -e rdm -B " + port))) {
            // The kernel prints 127.0.0.1 as a little-endian number.
            assertThat(Namespace.awaitListener(server, port)).endsWith("0100007F");
            new Socket(InetAddress.getLoopbackAddress(), port).close();

            assertThat(server.finish()).isEqualTo(new Child.Exit(List.of("weft: the other side has gone"), 1));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -e stream            | 2 | -e must be msg, rdm or dgram, not 'stream'
            -S 4k                | 2 | -S must be 'all' or a number of bytes
            -p shm -e dgram      | 1 | no provider meets the hints
            """)
    void badInputGetsOneLine(String options, int status, String complaint) throws Exception {
        Child.Exit exit = Command.run(network.enter(weft(options)));

        assertThat(exit.lines()).singleElement().asString().startsWith("weft: " + complaint);
        assertThat(exit.status()).isEqualTo(status);
    }

    private static ProcessBuilder weft(String options) {
        return Command.of("WEFT_JAVA_OPTS=-XX:TieredStopAtLevel=1 pingpong " + options);
    }

    private static ProcessBuilder c(CLibrary library, String options) throws InterruptedException {
        Platform.require(!CLibrary.output("fi_pingpong", "-h").isEmpty(), "fi_pingpong");
        return library.load(Command.of("fi_pingpong", "-d lo " + options));
    }

    private static Sides play(ProcessBuilder server, ProcessBuilder client) throws Exception {
        int port = Namespace.freePort();
        server.command().addAll(List.of("-B", "" + port));
        client.command().addAll(List.of("-P", "" + port, "127.0.0.1"));
        try (Child serving = new Child(network.enter(server))) {
            Namespace.awaitListener(serving, port);
            try (Child joining = new Child(network.enter(client))) {
                // fi_pingpong spins for ever once its peer has gone.
                CompletableFuture<?> first = CompletableFuture.anyOf(
                        serving.handle().onExit(), joining.handle().onExit());
                first.completeOnTimeout(null, 40, TimeUnit.SECONDS).get();
                return new Sides(end(serving), end(joining));
            }
        }
    }

    private static Child.Exit end(Child side) throws Exception {
        side.handle()
                .onExit()
                .completeOnTimeout(side.handle(), 10, TimeUnit.SECONDS)
                .get()
                .destroyForcibly();
        return side.finish();
    }

    /** Both sides succeed, and print the same table but for the times. */
    private static void assertAgree(Sides sides, int sizes) {
        for (Child.Exit side : List.of(sides.server(), sides.client())) {
            assertThat(side.status()).as("%s", sides).isZero();
            assertThat(side.lines()).as("%s", sides).hasSize(1 + sizes).startsWith(HEADER);
            assertThat(side.lines().subList(1, 1 + sizes))
                    .allMatch(row -> row.substring(COUNTS).matches(" +\\d+\\.\\d\\ds( *\\d+\\.\\d\\d){3}"));
        }
        assertThat(counts(sides.client())).isEqualTo(counts(sides.server()));
    }

    private static List<String> counts(Child.Exit side) {
        return side.lines().stream().map(row -> row.substring(0, COUNTS)).toList();
    }
}
