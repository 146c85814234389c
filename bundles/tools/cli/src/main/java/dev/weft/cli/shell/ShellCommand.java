package dev.weft.cli.shell;

import dev.weft.cli.Terminal;
import dev.weft.control.Commands;
import dev.weft.embed.Weft;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** Starts Weft with Gogo beside the default bundles. */
@Command(
        name = "shell",
        description = "Runs Gogo in a Weft of its own, on a terminal or on piped commands.",
        footer = {
            "%nCommands, beside Gogo's own:",
            Commands.USAGE + "ctl list | ctl PID|all ...     Run one of them in other processes.",
            "%nExample:",
            "  echo 'uninstall shm; status' | weft shell"
        })
public final class ShellCommand implements Callable<Integer> {
    @Override
    public Integer call() throws IOException {
        List<Path> bundles = new ArrayList<>(Weft.defaultBundles());
        Path folder = bundles.getFirst().resolveSibling("../shell").normalize();
        try (Stream<Path> files = Files.list(folder)) {
            files.filter(file -> file.toString().endsWith(".jar")).sorted().forEach(bundles::add);
        } catch (IOException e) {
            throw new IOException("cannot list the shell's bundles in " + folder, e);
        }
        Map<String, String> gogo = Map.of("gosh.args", "--nointeractive", "gosh.home", folder.toString());
        try (Weft weft = Weft.start(bundles, gogo)) {
            String[] options = Terminal.isPresent() ? new String[] {"--interactive"} : new String[0];
            return weft.service(ToolProvider.class).run(System.out, System.err, options);
        }
    }
}
