package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.ListAssert;

/** Headless Chromium, driven over WebDriver. It can reach nothing but 127.0.0.1. */
final class Browser implements AutoCloseable {
    private static final Path DRIVER = Path.of("/usr/bin/chromedriver");
    private static final Pattern STARTED = Pattern.compile("started successfully on port (\\d+)");
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final List<String> OPTIONS = List.of(
            "--headless",
            "--no-sandbox", // it cannot have one as root, or in most containers
            "--disable-dev-shm-usage",
            "--disable-gpu",
            "--remote-debugging-pipe",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--no-proxy-server",
            "--disable-background-networking",
            "--disable-component-update",
            "--window-size=1280,1200");

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Child driver;
    private final String session;

    /** Everything that it writes goes into this folder. */
    Browser(Path folder) throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder(DRIVER.toString(), "--port=0");
        Stream.of("HOME", "TMPDIR").forEach(name -> command.environment().put(name, folder.toString()));
        driver = new Child(command);
        try {
            Matcher started = STARTED.matcher("");
            while (!started.find()) {
                started.reset(driver.readLine());
            }
            String sessions = "http://127.0.0.1:" + started.group(1) + "/session";
            Object wanted = Map.of(
                    "goog:chromeOptions", Map.of("args", OPTIONS), "goog:loggingPrefs", Map.of("browser", "WARNING"));
            JsonElement made = send("POST", sessions, Map.of("capabilities", Map.of("alwaysMatch", wanted)));
            session = sessions + "/" + made.getAsJsonObject().get("sessionId").getAsString();
        } catch (IOException | RuntimeException | AssertionError e) {
            driver.close();
            throw e;
        }
    }

    static void require() {
        Platform.require(Files.isExecutable(DRIVER), "Debian's chromium and chromium-driver");
    }

    void open(Object url) throws IOException, InterruptedException {
        post("/url", Map.of("url", url.toString()));
    }

    /** The body of a function, which finds these values in {@code arguments}. */
    JsonElement run(String script, Object... values) throws IOException, InterruptedException {
        return post("/execute/sync", Map.of("script", script, "args", List.of(values)));
    }

    /** The text of each element that a selector finds, with white space squeezed. */
    List<String> texts(String selector) throws IOException, InterruptedException {
        return run(
                        "return [...document.querySelectorAll(arguments[0])].map(each => each.innerText ?? each.textContent)",
                        selector)
                .getAsJsonArray()
                .asList()
                .stream()
                .map(text -> text.getAsString().strip().replaceAll("\\s+", " "))
                .toList();
    }

    /** Waits until an assertion about those texts holds. */
    void await(String selector, Consumer<ListAssert<String>> assertion) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            try {
                assertion.accept(assertThat(texts(selector)).as(selector));
                return;
            } catch (AssertionError e) {
                if (System.nanoTime() - deadline > 0) {
                    throw new AssertionError(e.getMessage() + "\nThe page: " + texts("body"), e);
                }
                Thread.sleep(30);
            }
        }
    }

    void click(String selector) throws IOException, InterruptedException {
        post(element(selector) + "/click", Map.of());
    }

    /** Answers the question that the page has asked, and returns it. */
    String answer(boolean yes) throws IOException, InterruptedException {
        String question = send("GET", session + "/alert/text", null).getAsString();
        post(yes ? "/alert/accept" : "/alert/dismiss", Map.of());
        return question;
    }

    void type(String selector, Object text) throws IOException, InterruptedException {
        String field = element(selector);
        post(field + "/clear", Map.of());
        post(field + "/value", Map.of("text", text.toString()));
    }

    /** The warnings and errors in the browser's console since the last call. */
    List<String> complaints() throws IOException, InterruptedException {
        return post("/se/log", Map.of("type", "browser")).getAsJsonArray().asList().stream()
                .map(entry -> entry.getAsJsonObject().get("message").getAsString())
                .toList();
    }

    void screenshot(Path png) throws IOException, InterruptedException {
        Files.write(
                png,
                Base64.getDecoder()
                        .decode(send("GET", session + "/screenshot", null).getAsString()));
    }

    private String element(String selector) throws IOException, InterruptedException {
        await(selector, ListAssert::isNotEmpty);
        JsonElement found = post("/element", Map.of("using", "css selector", "value", selector));
        return "/element/"
                + found.getAsJsonObject().asMap().values().iterator().next().getAsString();
    }

    private JsonElement post(String path, Object body) throws IOException, InterruptedException {
        return send("POST", session + path, body);
    }

    private JsonElement send(String method, String url, Object body) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url))
                .timeout(PATIENCE)
                .method(method, HttpRequest.BodyPublishers.ofString(body == null ? "" : new Gson().toJson(body)))
                .build();
        HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IOException("WebDriver: " + response.body());
        }
        return JsonParser.parseString(response.body()).getAsJsonObject().get("value");
    }

    @Override
    public void close() throws IOException {
        try (driver;
                http) {
            send("DELETE", session, null);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
