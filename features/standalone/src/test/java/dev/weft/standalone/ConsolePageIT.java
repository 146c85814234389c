package dev.weft.standalone;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import com.sun.net.httpserver.HttpServer;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import dev.weft.fixture.RefusingProvider;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The page of {@code weft console} in Chromium, as it shows and steers a Weft in this JVM. */
@Timeout(120)
class ConsolePageIT {
    private static final String MARKUP = "<img src=x onerror=\"document.title='run'\"><b>${appRoot}</b> &amp;";
    private static final String FIRST_STACK = ".endpoint:first-child .stack b";

    @TempDir
    static Path folder;

    private static Instance watched;
    private static Console console;
    private static Browser browser;

    @BeforeAll
    static void start() throws Exception {
        Browser.require();
        Path sockets = folder.resolve("sockets");
        watched = new Instance().set("control.directory", sockets.toString());
        console = new Console(Command.of("console"), sockets);
        browser = new Browser(folder);
    }

    @AfterAll
    static void stop() throws IOException {
        try (Instance _ = watched;
                Console _ = console;
                Browser _ = browser) {
            // Those that were started are closed.
        }
    }

    @BeforeEach
    void open() throws Exception {
        browser.open(console.login());
        browser.await("#providers b", names -> names.contains("shm", "tcp", "perf"));
    }

    @AfterEach
    void pageHadNoError() throws Exception {
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void hooksGoOnAndOffAndTheirFiguresArePlotted() throws Exception {
        try (Lab lab = watched.lab("tcp;ofi_rxm")) {
            Node from = lab.node();
            Node to = lab.node();
            long first = watched.weft.monitor().endpoints().getFirst().number();
            browser.await(
                    "#processes b",
                    ids -> ids.singleElement(STRING)
                            .startsWith("" + ProcessHandle.current().pid()));
            browser.await(FIRST_STACK, parts -> parts.containsExactly("ofi_rxm", "tcp"));

            attach("perf", "");
            attach("noop", "@" + first);
            browser.await(FIRST_STACK, parts -> parts.containsExactly("noop", "perf", "ofi_rxm", "tcp"));
            assertThat(browser.texts(".endpoint:last-child .stack b")).containsExactly("perf", "ofi_rxm", "tcp");
            assertThat(watched.weft.monitor().hooks()).containsExactly("perf", "noop@" + first);

            int sent = 0;
            String legends =
                    "send [1-9][\\d.]*( k)?/s, .*, send [1-9][\\d.]* [kM]?B/s, .*, send p99 [\\d.]+ [nµm]?s, .*";
            while (!String.join(", ", browser.texts(".legend li")).matches(legends)) {
                for (int i = 0; i < 20; i++, sent++) {
                    Traffic.exchange(lab, from, to, 100);
                }
            }
            assertThat(browser.texts("#rate path[d^=M]")).hasSize(2);
            browser.click("#report [value='perf total']");
            String totals = "%,d %,d".formatted(sent, 100 * sent);
            browser.await("#reports tr", rows -> rows.anyMatch(row -> row.contains("send") && row.contains(totals)));

            browser.click("[title='Take perf off endpoint " + first + "']");
            browser.await(FIRST_STACK, parts -> parts.containsExactly("noop", "ofi_rxm", "tcp"));
            browser.click("[title='Undo: noop on endpoint " + first + "']");
            browser.await(FIRST_STACK, parts -> parts.containsExactly("ofi_rxm", "tcp"));
            browser.click("[title='Undo: perf on all endpoints']");
            browser.await("#hooks li", rules -> rules.isEmpty());
            assertThat(watched.weft.monitor().hooks()).isEmpty();
        }
    }

    @Test
    void providerIsRemovedOnceTheUserAgreesAndComesBackByName() throws Exception {
        try (Lab lab = watched.lab("shm")) {
            lab.node();
            browser.await(FIRST_STACK, parts -> parts.containsExactly("shm"));
            browser.click("[title='Remove shm']");
            assertThat(browser.answer(false)).isEqualTo("Remove shm? That ends the open endpoints on it: 1.");
            install("smh");
            browser.await("#outcome.bad", text -> text.singleElement(STRING).contains("is named 'smh'"));
            assertThat(watched.versions("shm")).isNotEmpty();

            browser.click("[title='Remove shm']");
            browser.answer(true);
            browser.await("#providers b", names -> names.contains("tcp").doesNotContain("shm"));
            assertThat(watched.versions("shm")).isEmpty();
        }
        install("shm");
        browser.await("#providers tr", rows -> rows.anyMatch(row -> row.matches("shm provider .* available Remove")));
        assertThat(watched.versions("shm")).isNotEmpty();
    }

    @Test
    void markupFromBundlesStaysText() throws Exception {
        String inXml = MARKUP.chars().mapToObj(each -> "&#" + each + ";").collect(joining());
        install(Jars.plugin(folder.resolve("a b.jar"), RefusingProvider.class, "sulky", "1.0.0", "reason=" + inXml));
        browser.await(
                "#providers tr", rows -> rows.containsSequence("sulky provider 1.0.0 0 unavailable Remove", MARKUP));
        assertThat(browser.texts("#providers .reason")).containsOnlyOnce(MARKUP);
        assertThat(browser.texts("#providers tr"))
                .filteredOn(row -> row.matches("(tcp|udp) provider .*"))
                .hasSize(2)
                .allMatch(row -> row.contains(" available"));

        watched.weft.install(List.of(Jars.provider(folder.resolve("b.jar"), "odd", "1.0.0", "version=" + inXml)));
        try (Lab lab = watched.lab("odd")) {
            lab.node();
            browser.await(".endpoint code", addresses -> addresses.containsExactly(MARKUP));
        }
        install(MARKUP);
        browser.await("#outcome.bad", text -> text.singleElement(STRING).contains(MARKUP));
        assertThat(browser.texts("main img, #outcome img")).isEmpty();
        assertThat(browser.texts("title")).containsExactly("Weft");
    }

    @Test
    void pageOnAnotherPortCannotUseTheLogin() throws Exception {
        byte[] form = ("<link rel=icon href=data:,><form method=post action=" + console.page.resolve("bundles/1")
                        + "><button name=action value=stop>Go</button></form>")
                .getBytes(StandardCharsets.UTF_8);
        HttpServer other =
                HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0, "/", exchange -> {
                    try (exchange) {
                        exchange.getResponseHeaders().set("Content-Type", "text/html");
                        exchange.sendResponseHeaders(200, form.length);
                        exchange.getResponseBody().write(form);
                    }
                });
        other.start();
        try {
            browser.open("http://127.0.0.1:" + other.getAddress().getPort());
            browser.click("button");
            browser.await(
                    "body", text -> text.singleElement(STRING).startsWith("Requests from other sites are refused"));
            assertThat(browser.complaints()).anyMatch(each -> each.contains("403"));
            browser.open("about:blank");
            browser.complaints();
        } finally {
            other.stop(0);
        }
    }

    @Test
    void processThatIsGoneIsSaidToBe() throws Exception {
        browser.run("location.hash = '1.99'");
        browser.await("#trouble", text -> text.singleElement(STRING).startsWith("no Weft process 1.99 listens"));
        assertThat(browser.texts("main[hidden]")).hasSize(1);
        browser.click("#processes a");
        browser.await("main:not([hidden]) #providers b", names -> names.contains("tcp"));
    }

    private static void attach(String hook, String where) throws Exception {
        browser.click("#hook [value='" + hook + "']");
        browser.click("#target [value='" + where + "']");
        browser.click("#attach button");
        browser.await("#outcome.good", text -> text.singleElement(STRING).startsWith(hook + " is on"));
    }

    private static void install(Object bundle) throws Exception {
        browser.type("#bundle", bundle);
        browser.click("#install button");
    }
}
