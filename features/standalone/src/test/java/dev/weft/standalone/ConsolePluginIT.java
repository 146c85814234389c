package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.weft.embed.Weft;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.wiring.BundleWiring;

/** The plugin in a program's own Web Console, with that program's login and its socket turned off. */
@Timeout(60)
class ConsolePluginIT {
    private static final Path CONSOLE =
            Path.of(System.getProperty(Weft.BUNDLES_PROPERTY)).resolveSibling("console");
    private static final String JSON = "application/json";

    private final HttpClient http = HttpClient.newHttpClient();
    private final String password = UUID.randomUUID().toString();
    private URI page;

    @Test
    void showsAndSteersItsOwnProcessAndLeavesNothing(@TempDir Path sockets) throws Exception {
        Map<String, String> settings =
                Map.of("weft.control.socket", "no", "weft.control.directory", sockets.toString());
        settings.forEach(System::setProperty);
        try (Weft weft = startWithWebConsole();
                http) {
            weft.install(List.of(CONSOLE.resolve("weft-console.jar")));
            while (send(request("/processes")).statusCode() == 404) {
                Thread.sleep(10); // the Web Console starts again when Config Admin first speaks
            }

            assertThat(data(send(request("/processes"))).getAsJsonArray())
                    .extracting(each -> each.getAsJsonObject().get("process").getAsString())
                    .containsExactly("this");
            String addNoop = "{\"process\": \"this\", \"words\": [\"hook\", \"add\", \"noop\"]}";
            assertThat(send(command(JSON, addNoop).header("Origin", "http://127.0.0.1:1"))
                            .statusCode())
                    .isEqualTo(403);
            assertThat(send(command("text/plain", addNoop)).statusCode()).isEqualTo(415);
            for (String malformed : List.of("", "{", "[]", "{}", "{\"process\": \"this\", \"words\": [null]}")) {
                assertThat(send(command(JSON, malformed)).statusCode())
                        .as(malformed)
                        .isEqualTo(400);
            }
            assertThat(weft.monitor().hooks()).isEmpty();
            send(command(JSON, addNoop));
            assertThat(weft.monitor().hooks()).containsExactly("noop");

            WeakReference<ClassLoader> loader = loaderOfPlugin(weft);
            weft.uninstall("dev.weft.console");
            assertThat(send(request("")).statusCode()).isEqualTo(404);
            Instance.awaitCollected(List.of(loader));
        } finally {
            settings.keySet().forEach(System::clearProperty);
        }
    }

    private Weft startWithWebConsole() throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        page = URI.create("http://127.0.0.1:" + port + "/system/console/weft");
        List<Path> bundles = new ArrayList<>(Weft.defaultBundles());
        try (Stream<Path> jars = Files.list(CONSOLE)) {
            jars.filter(jar -> !jar.endsWith("weft-console.jar") && !isDefault(jar))
                    .sorted()
                    .forEach(bundles::add);
        }
        return Weft.start(
                bundles,
                Map.of(
                        "org.apache.felix.http.host",
                        "127.0.0.1",
                        "org.osgi.service.http.port",
                        "" + port,
                        "felix.webconsole.username",
                        "owner",
                        "felix.webconsole.password",
                        password,
                        "org.osgi.framework.system.capabilities.extra",
                        "osgi.extender;osgi.extender=osgi.serviceloader.processor;version:Version=1.0,"
                                + "osgi.serviceloader;osgi.serviceloader=org.slf4j.spi.SLF4JServiceProvider"));
    }

    private static boolean isDefault(Path jar) {
        String start = jar.getFileName().toString().replace(".jar", "-");
        return !Platform.bundles(name -> name.startsWith(start)).isEmpty();
    }

    private static WeakReference<ClassLoader> loaderOfPlugin(Weft weft) {
        Bundle plugin = Stream.of(FrameworkUtil.getBundle(weft.registry().getClass())
                        .getBundleContext()
                        .getBundles())
                .filter(each -> each.getSymbolicName().equals("dev.weft.console"))
                .findFirst()
                .orElseThrow();
        return new WeakReference<>(plugin.adapt(BundleWiring.class).getClassLoader());
    }

    private HttpRequest.Builder request(String path) {
        String login = Base64.getEncoder().encodeToString(("owner:" + password).getBytes(StandardCharsets.UTF_8));
        return HttpRequest.newBuilder(URI.create(page + path)).header("Authorization", "Basic " + login);
    }

    private HttpRequest.Builder command(String type, String body) {
        return request("/run").header("Content-Type", type).POST(HttpRequest.BodyPublishers.ofString(body));
    }

    private HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    private static JsonElement data(HttpResponse<String> response) {
        return JsonParser.parseString(response.body()).getAsJsonObject().get("data");
    }
}
