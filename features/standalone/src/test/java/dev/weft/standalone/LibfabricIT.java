package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.AddressVector;
import dev.weft.api.Flags;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The tcp provider against unmodified C libfabric: the system's, and the one in {@code WEFT_LIBFABRIC_LIB} if set. */
@Timeout(60)
class LibfabricIT {
    private static final int[] SIZES = {1, 8, 5000, 300_000, 4 << 20};

    @TempDir
    static Path folder;

    private static Path program;

    @BeforeAll
    static void compilePeer() throws InterruptedException {
        program = folder.resolve("tcp_echo");
        String problem;
        try (Child compiler = new Child(new ProcessBuilder(
                "cc", "-Wall", "-Wextra", "-Werror", "-o", program.toString(), "src/test/c/tcp_echo.c", "-lfabric"))) {
            problem = String.join("\n", compiler.finish().lines());
        } catch (IOException e) {
            problem = e.getMessage();
        }
        Platform.require(Files.exists(program), "a C compiler and libfabric's headers: " + problem);
    }

    static Stream<String> libraries() {
        return Stream.concat(Stream.of(""), Stream.ofNullable(System.getenv("WEFT_LIBFABRIC_LIB")));
    }

    @ParameterizedTest
    @MethodSource("libraries")
    void weftConnectsToC(String library) throws Exception {
        converse(library, "waits");
    }

    @ParameterizedTest
    @MethodSource("libraries")
    void cConnectsToWeft(String library) throws Exception {
        converse(library, "greets");
    }

    private static void converse(String library, String role) throws Exception {
        try (Lab lab = Platform.lab("tcp")) {
            Node node = lab.node();
            String port = node.endpoint().address().text().replaceAll(".*:", "");
            ProcessBuilder command = new ProcessBuilder(program.toString(), port, role, "" + SIZES.length);
            command.environment().put("LD_LIBRARY_PATH", library);
            command.environment().put("FI_TCP_MAX_SAVED_SIZE", "100000"); // so that C starts rendezvous too
            try (Child peer = new Child(command)) {
                long c = node.peers().insert(peer.readAddress());
                if (role.equals("greets")) {
                    node.receive(0, 5, 0);
                    assertThat(node.await().succeeded().peer()).isEqualTo(c);
                }
                for (int size : SIZES) {
                    echo(node, c, lab.bytes(size), Flags.TAGGED);
                    echo(node, c, lab.bytes(size), Flags.NONE);
                }
                assertThat(peer.finish()).isEqualTo(new Child.Exit(List.of(), 0));
            }
        }
    }

    /** C sends the message back with its tag, and its data raised by one, and asks for an acknowledgement. */
    private static void echo(Node node, long c, byte[] message, int kind) throws InterruptedException {
        byte[] back = new byte[message.length];
        long tag = kind == Flags.TAGGED ? 0x1234_5678_9ABCL : 0;
        node.endpoint().send(message, 0, message.length, c, tag, 41, kind | Flags.DATA, 1);
        node.await().succeeded();
        node.endpoint().receive(back, 0, back.length, AddressVector.ANY, tag, 0, kind, 2);

        assertThat(node.await()).isEqualTo(Done.success(2, kind | Flags.DATA | Flags.RECEIVE, back.length, tag, 42, c));
        assertThat(back).isEqualTo(message);
    }
}
