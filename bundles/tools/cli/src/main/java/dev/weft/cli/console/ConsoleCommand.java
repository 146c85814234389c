package dev.weft.cli.console;

import dev.weft.embed.Weft;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Runs the Felix Web Console in a process of its own, so that no web server enters those that it shows. */
@Command(
        name = "console",
        description = "Serves a page on 127.0.0.1 that shows and steers your running Weft processes.")
public final class ConsoleCommand implements Callable<Integer> {
    private static final String HOST = "127.0.0.1";
    private static final String USER = "weft";

    /** SLF4J asks for SPI Fly, which cannot read Java 25's classes, and works without it. */
    private static final String SERVICE_LOADER = """
            osgi.extender;osgi.extender=osgi.serviceloader.processor;version:Version=1.0,\
            osgi.serviceloader;osgi.serviceloader=org.slf4j.spi.SLF4JServiceProvider""";

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Option(
            names = {"-p", "--port"},
            paramLabel = "PORT",
            description = "The port to listen on. The default, 0, takes a free one.")
    int port;

    @Override
    public Integer call() throws IOException, InterruptedException, NoSuchAlgorithmException {
        if (port < 0 || port > 65535) {
            throw new ParameterException(spec.commandLine(), "--port must be from 0 to 65535, not " + port);
        }
        int chosen = freePort();
        String password = password();
        System.setProperty("slf4j.internal.verbosity", "ERROR"); // it would warn that Jetty's log goes nowhere
        Weft felix = startUntilExit(bundles(), properties(chosen, password));
        System.out.println("""
                URL:      http://%s:%s/system/console/weft
                User:     %s
                Password: %s
                Ctrl-C stops it.""".formatted(HOST, chosen, USER, password));
        felix.awaitStop();
        return 0;
    }

    /** The hook is there first, so that Ctrl-C during the start leaves nothing either. */
    private static Weft startUntilExit(List<Path> bundles, Map<String, String> properties) {
        CompletableFuture<Runnable> cleanUp = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp.join().run()));
        try {
            Weft felix = Weft.start(bundles, properties);
            cleanUp.complete(felix::close);
            return felix;
        } finally {
            cleanUp.complete(() -> {});
        }
    }

    /** Jetty would only log why it cannot have the port. */
    private int freePort() throws IOException {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.ofLiteral(HOST))) {
            return probe.getLocalPort();
        } catch (BindException e) {
            throw new IOException(
                    "cannot listen on " + HOST + ":" + port + ": " + e.getMessage()
                            + "; choose another --port, or leave it out for a free one",
                    e);
        }
    }

    private static String password() {
        byte[] random = new byte[18];
        new SecureRandom().nextBytes(random);
        return Base64.getUrlEncoder().encodeToString(random);
    }

    /** By name, which starts Jetty before the plugin that checks that it listens. */
    private static List<Path> bundles() throws IOException {
        Path folder =
                Weft.defaultBundles().getFirst().resolveSibling("../console").normalize();
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList();
        } catch (NoSuchFileException e) {
            throw new IOException("the console's bundles are missing: there is no folder " + folder, e);
        }
    }

    /** They hold only a digest of the password, since the Web Console has a page that lists them. */
    private static Map<String, String> properties(int port, String password) throws NoSuchAlgorithmException {
        byte[] login = (USER + ":" + password).getBytes(StandardCharsets.UTF_8);
        return Map.of(
                "dev.weft.console.login",
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(login)),
                "felix.webconsole.security.providers",
                "dev.weft.console",
                "org.apache.felix.http.host",
                HOST,
                "org.osgi.service.http.port",
                Integer.toString(port),
                "org.osgi.framework.system.capabilities.extra",
                SERVICE_LOADER);
    }
}
