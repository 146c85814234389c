package dev.weft.cli.ctl;

import static java.util.Objects.requireNonNull;

import dev.weft.control.Answer;
import dev.weft.control.Commands;
import dev.weft.control.ControlClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.Unmatched;

/** Takes a command to running processes. It starts no framework of its own. */
@Command(
        name = "ctl",
        description = "Shows and steers this user's running Weft processes.",
        customSynopsis = {"weft ctl list [--json]", "       weft ctl PID|all COMMAND [--json] [--timeout SECONDS]"},
        sortOptions = false,
        footer = {
            "%nCommands:",
            Commands.USAGE,
            "Examples:",
            "  weft ctl all hook add perf@shm",
            "  weft ctl 4711 update shm ./weft-shm-1.2.0.jar",
            "  weft ctl all trace run.json     (writes run.PID.json for each process)"
        })
public final class CtlCommand implements Callable<Integer> {
    private static final double LONGEST_SECONDS = 86_400;

    @Option(names = Commands.JSON_OPTION, description = "Print one line of JSON.")
    boolean json;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "How long to wait for a process. Default: 3 for a sign of life, and 60 for the answer.")
    @Nullable
    Double seconds;

    @Unmatched
    List<String> words = new ArrayList<>();

    @Spec
    @Nullable
    CommandSpec spec;

    @Override
    public Integer call() {
        ControlClient client = new ControlClient();
        if (seconds != null) {
            if (!(seconds >= 0.01 && seconds <= LONGEST_SECONDS)) {
                throw new ParameterException(
                        requireNonNull(spec).commandLine(), "--timeout must be from 0.01 to 86400, not " + seconds);
            }
            Duration limit = Duration.ofMillis(Math.round(seconds * 1000));
            client = client.withDeadlines(limit, limit);
        }
        Answer answer = client.run(words, Path.of(""));
        if (json) {
            System.out.println(answer.json());
        } else if (answer.isDone() || answer.json().startsWith("[")) {
            System.out.println(answer.text());
        }
        if (!answer.isDone()) {
            // An array has an outcome for each process, and has been printed.
            System.err.println(
                    "weft: " + (answer.json().startsWith("[") ? "not every process did that" : answer.text()));
        }
        return answer.status();
    }
}
