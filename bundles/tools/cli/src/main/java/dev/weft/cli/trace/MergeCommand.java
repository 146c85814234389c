package dev.weft.cli.trace;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code weft trace merge}. */
@Command(
        name = "merge",
        description = "Joins the Chrome trace files of several processes, with an arrow from each send to its receive.")
final class MergeCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "OUT", description = "The file to write.")
    Path output = Path.of("");

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "IN", description = "The files that the hook wrote.")
    List<Path> inputs = List.of();

    @Option(
            names = "--skew-millis",
            paramLabel = "MILLIS",
            description = "How far apart the hosts' clocks may be (default: ${DEFAULT-VALUE}).")
    int skewMillis = 1;

    @Override
    public Integer call() throws IOException {
        if (skewMillis < 0) {
            throw new IllegalArgumentException("--skew-millis must be 0 or more, not " + skewMillis);
        }
        System.out.println(new Merger(inputs, Duration.ofMillis(skewMillis)).writeTo(output));
        return 0;
    }
}
