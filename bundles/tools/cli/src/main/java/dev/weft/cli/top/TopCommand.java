package dev.weft.cli.top;

import static java.util.Objects.requireNonNull;

import dev.weft.cli.Terminal;
import dev.weft.control.ControlClient;
import dev.weft.control.WeftProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Asks for {@code stats} again and again. It changes nothing in the processes. */
@Command(
        name = "top",
        description = "Redraws what the hooks of running processes have gathered.",
        sortOptions = false,
        footer = "%nWhere the output is no terminal it prints one frame, or -n of them one after another.")
public final class TopCommand implements Callable<Integer> {
    private static final String ALL = "all";

    @Parameters(arity = "0..1", paramLabel = "PID|all", description = "Default: all, as they come and go.")
    String process = ALL;

    @Option(
            names = {"-d", "--delay"},
            paramLabel = "SECONDS",
            description = "Time between frames. Default: 1.")
    double delay = 1;

    @Option(
            names = {"-n", "--frames"},
            paramLabel = "COUNT",
            description = "End after this many. Default: at Ctrl-C.")
    @Nullable
    Long frames;

    @Spec
    @Nullable
    CommandSpec spec;

    @Override
    public Integer call() throws InterruptedException {
        check(delay >= 0.05 && delay <= 3600, "--delay must be from 0.05 to 3600, not " + delay);
        check(frames == null || frames > 0, "--frames must be at least 1, not " + frames);
        // A stopped process must not hold up the others' figures for long.
        ControlClient client = new ControlClient().withDeadlines(Duration.ofSeconds(2), Duration.ofSeconds(10));
        WeftProcess only = process.equals(ALL) ? null : client.find(process);
        boolean live = Terminal.isPresent() && !"dumb".equals(System.getenv("TERM"));
        long count = frames != null ? frames : live ? Long.MAX_VALUE : 1;
        try (Screen screen = new Screen(live && count > 1)) {
            for (long drawn = 0; drawn < count && !System.out.checkError(); drawn++) {
                Thread.sleep(drawn == 0 ? 0 : Math.round(delay * 1000));
                List<WeftProcess> alive = client.processes();
                if (only != null && !alive.contains(only)) {
                    screen.leave();
                    System.out.println("process " + only.id() + " has ended");
                    break;
                }
                screen.draw(Frame.of(
                        client.callEach(only == null ? alive : List.of(only), _ -> List.of("stats"), Path.of("")),
                        client.directory()));
            }
        }
        return 0;
    }

    private void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new ParameterException(requireNonNull(spec).commandLine(), otherwise);
        }
    }
}
