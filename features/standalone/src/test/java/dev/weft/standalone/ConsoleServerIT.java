package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whom the server of {@code weft console} lets in, and how it starts and ends. */
@Timeout(60)
class ConsoleServerIT {
    private static final String BUNDLES = "GET /system/console/bundles.json";

    @TempDir
    static Path temporary;

    private static Console console;

    @BeforeAll
    static void start() throws IOException {
        console = start(temporary.resolve("shared"), "");
    }

    @AfterAll
    static void stop() {
        console.close();
    }

    @ParameterizedTest
    @CsvSource({
        "GET /system/console/weft, 200",
        "GET /system/console/weft/res/page.js, 200",
        "GET /system/console/weft/res/none.js, 404",
        "GET /system/console/weft/processes, 200",
        "POST /system/console/weft/run, 415",
        "GET /system/console/bundles, 200",
        "GET /system/console/res/ui/webconsole.css, 200",
        "GET /nowhere, 404"
    })
    void everyPathNeedsThePassword(String request, int admitted) throws IOException {
        assertThat(ask(request)).startsWith("HTTP/1.1 401").contains("WWW-Authenticate: Basic");
        assertThat(ask(request, login("admin", "admin"))).startsWith("HTTP/1.1 401");
        assertThat(ask(request, login(console.user, ""))).startsWith("HTTP/1.1 401");
        assertThat(ask(request, "Authorization: Basic ?")).startsWith("HTTP/1.1 401");
        assertThat(ask(request, login())).startsWith("HTTP/1.1 " + admitted).contains("X-Frame-Options: DENY");
    }

    @ParameterizedTest
    @CsvSource({
        "Sec-Fetch-Site: cross-site, 403",
        "Sec-Fetch-Site: same-site, 403",
        "Origin: http://127.0.0.1:1, 403",
        "Origin: null, 403",
        "Referer: http://127.0.0.1:PORT.other.test/, 403",
        "Host: other.test:PORT, 403",
        "Host: 127.0.0.1.other.test, 403",
        "Host: localhost:1, 200",
        "Sec-Fetch-Site: same-origin, 200",
        "Sec-Fetch-Site: none, 200",
        "Origin: http://127.0.0.1:PORT, 200",
        "Referer: http://127.0.0.1:PORT/system/console/weft, 200"
    })
    void otherSitesAndNamesAreRefusedEvenWithThePassword(String header, int status) throws IOException {
        assertThat(ask(BUNDLES, login(), header.replace("PORT", "" + console.page.getPort())))
                .startsWith("HTTP/1.1 " + status);
    }

    @Test
    void passwordIsInNoCommandLineOrPage() throws IOException {
        assertThat(console.password).hasSizeGreaterThanOrEqualTo(24);
        assertThat(console.process.handle().info().commandLine().orElseThrow()).doesNotContain(console.password);
        assertThat(ask("GET /system/console/config/configuration-status.txt", login()))
                .contains("org.apache.felix.http.host")
                .doesNotContain(console.password);
    }

    @Test
    void listensOnLoopbackAlone() throws IOException {
        Platform.require(Files.exists(Path.of("/proc/net/tcp")), "Linux");
        String port = ":%04X".formatted(console.page.getPort());
        List<String> listening = new ArrayList<>();
        for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
            for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
                String[] columns = line.strip().split(" +", -1);
                if (columns[1].endsWith(port) && columns[3].equals("0A")) {
                    listening.add(columns[1]);
                }
            }
        }
        assertThat(listening).singleElement().asString().endsWith("0100007F" + port);
    }

    @Test
    void badPortIsNamed() throws Exception {
        int port = console.page.getPort();
        Child.Exit taken = Command.run("console --port " + port);
        assertThat(taken.status()).isEqualTo(1);
        assertThat(taken.lines())
                .singleElement()
                .asString()
                .startsWith("weft: cannot listen on 127.0.0.1:" + port + ": Address already in use");
        assertThat(Command.run("console --port 70000"))
                .isEqualTo(new Child.Exit(List.of("weft: --port must be from 0 to 65535, not 70000 (see --help)"), 2));
    }

    @Test
    void isClosedFromTheFirstMomentAndLeavesNothing() throws Exception {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Path folder = temporary.resolve("own");
        FutureTask<Console> starting = new FutureTask<>(() -> start(folder, "--port " + port));
        Thread.startVirtualThread(starting);
        Set<String> answers = new TreeSet<>();
        while (!starting.isDone()) {
            try {
                ask(port, BUNDLES, login("admin", "admin")).lines().limit(1).forEach(answers::add);
            } catch (SocketException _) {
                // It does not listen yet.
            }
            Thread.sleep(5);
        }
        try (Console own = starting.get()) {
            assertThat(answers).noneMatch(answer -> answer.contains("200"));
            assertThat(own.password).isNotEqualTo(console.password);
            assertThat(ask(port, BUNDLES, login(own.user, own.password))).startsWith("HTTP/1.1 200");
            assertThat(folder).isNotEmptyDirectory();

            own.process.handle().destroy();
            assertThat(own.process.finish().lines()).containsExactly("Ctrl-C stops it.");
            assertThat(folder).isEmptyDirectory();
        }
    }

    @Test
    void signalDuringTheStartLeavesNothing() throws Exception {
        Path folder = temporary.resolve("early");
        try (Child early = new Child(command(folder, ""))) {
            Instance.await(() -> folder.toFile().list().length > 0);
            early.handle().destroy();
            early.finish();
            assertThat(folder).isEmptyDirectory();
        }
    }

    private static Console start(Path folder, String options) throws IOException {
        return new Console(command(folder, options), temporary.resolve("sockets"));
    }

    private static ProcessBuilder command(Path folder, String options) throws IOException {
        ProcessBuilder command = Command.of("console " + options);
        command.environment().put("WEFT_JAVA_OPTS", "-Djava.io.tmpdir=" + Files.createDirectory(folder));
        return command;
    }

    private static String login() {
        return login(console.user, console.password);
    }

    private static String login(String user, String password) {
        return "Authorization: Basic "
                + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(StandardCharsets.UTF_8));
    }

    private static String ask(String request, String... headers) throws IOException {
        return ask(console.page.getPort(), request, headers);
    }

    /** By hand, because HttpClient sets Host itself. */
    private static String ask(int port, String request, String... headers) throws IOException {
        List<String> lines = new ArrayList<>(List.of(request + " HTTP/1.1", "Connection: close"));
        lines.addAll(List.of(headers));
        if (lines.stream().noneMatch(line -> line.startsWith("Host:"))) {
            lines.add("Host: 127.0.0.1:" + port);
        }
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream().write((String.join("\r\n", lines) + "\r\n\r\n").getBytes(StandardCharsets.UTF_8));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
