package dev.weft.cli.run;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Starts a job on this host. The {@code weft} script passes Weft's class path, the command that starts a JVM, {@code --}
 * and then the user's words.
 */
public final class RunCommand {
    private static final String SOCKET = "WEFT_PMI_SOCKET";

    private RunCommand() {}

    public static void main(String[] arguments) throws InterruptedException {
        List<String> words = List.of(arguments);
        int end = words.indexOf("--");
        Request request;
        try {
            request = new Request(words.subList(end + 1, words.size()));
        } catch (IllegalArgumentException e) {
            System.exit(fail(e.getMessage() + " (see --help)", 2));
            return;
        }
        if (request.help) {
            System.out.println(Request.USAGE);
            return;
        }
        try {
            System.exit(run(request, words.getFirst(), words.subList(1, end)));
        } catch (IOException e) {
            System.exit(fail(String.valueOf(e.getMessage()), 1));
        }
    }

    private static int run(Request request, String libraries, List<String> java)
            throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("weft-run-");
        Path socket = folder.resolve("pmi");
        Verdict verdict = new Verdict(request.ranks);
        Ranks ranks = new Ranks(verdict, SOCKET + "=" + socket);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            verdict.fail(1, "it was told to stop");
            ranks.close();
            delete(folder);
        }));
        ProcessBuilder command = new ProcessBuilder(commandOf(request, libraries, java, folder));
        command.environment().put(SOCKET, socket.toString());
        command.environment().putAll(request.variables);
        try (PmiServer _ = new PmiServer(socket, request.ranks, verdict);
                ranks) {
            for (int rank = 0; rank < request.ranks; rank++) {
                command.environment().put("PMI_ID", Integer.toString(rank));
                ranks.start(command, rank);
            }
            verdict.await();
        }
        return verdict.status() == 0 ? 0 : fail("the job has failed: " + verdict.reason(), verdict.status());
    }

    private static List<String> commandOf(Request request, String libraries, List<String> java, Path folder)
            throws IOException {
        String main = request.program;
        String own = request.classPath;
        if (main.endsWith(".java")) {
            Path classes = Files.createDirectory(folder.resolve("classes"));
            main = Source.compile(Path.of(main), libraries + File.pathSeparator + own, request.jvmOptions, classes);
            own = classes + File.pathSeparator + own;
        }
        return Stream.of(
                        java,
                        request.jvmOptions,
                        List.of("-cp", libraries + File.pathSeparator + own, main),
                        request.arguments)
                .flatMap(List::stream)
                .toList();
    }

    private static void delete(Path folder) {
        try (Stream<Path> tree = Files.walk(folder)) {
            tree.sorted(Comparator.reverseOrder())
                    .forEach(entry -> entry.toFile().delete());
        } catch (IOException e) {
            fail("cannot delete " + folder + ": " + e, 1);
        }
    }

    private static int fail(String reason, int status) {
        System.err.println("weft: " + reason.replaceAll("\\p{Cntrl}", " "));
        return status;
    }
}
