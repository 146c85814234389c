package dev.weft.cli;

import dev.weft.cli.console.ConsoleCommand;
import dev.weft.cli.ctl.CtlCommand;
import dev.weft.cli.info.InfoCommand;
import dev.weft.cli.info.StrerrorCommand;
import dev.weft.cli.perf.PerfCommand;
import dev.weft.cli.pingpong.PingpongCommand;
import dev.weft.cli.shell.ShellCommand;
import dev.weft.cli.top.TopCommand;
import dev.weft.cli.trace.TraceCommand;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Runs a subcommand. Whatever goes wrong becomes one line, and exit status 2 for bad usage or 1 otherwise. */
@Command(
        name = "weft",
        description = "High-performance communication for the JVM.",
        footer = {
            "",
            "weft run -n RANKS PROGRAM starts a job on this host; see weft run --help.",
            "weft java and weft javac are those tools with Weft on the class path.",
            "weft classpath prints that class path."
        })
public final class Main {
    private static final List<Class<?>> SUBCOMMANDS = List.of(
            ConsoleCommand.class,
            CtlCommand.class,
            InfoCommand.class,
            PerfCommand.class,
            PingpongCommand.class,
            ShellCommand.class,
            StrerrorCommand.class,
            TopCommand.class,
            TraceCommand.class);

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Main() {}

    public static void main(String[] arguments) {
        System.setProperty("java.util.logging.SimpleFormatter.format", "weft: %4$s: %5$s%6$s%n");
        CommandLine command = new CommandLine(new Main());
        subcommandsFor(arguments).forEach(command::addSubcommand);
        command.setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((e, _) -> fail(e.getMessage() + " (see --help)", 2))
                .setExecutionExceptionHandler((e, _, _) -> fail(PerfCommand.describe(e), 1));
        System.exit(command.execute(arguments));
    }

    /** Reading a subcommand's options is slow, so the one that is named comes alone. */
    private static List<Class<?>> subcommandsFor(String[] arguments) {
        for (Class<?> each : SUBCOMMANDS) {
            if (arguments.length > 0 && each.getAnnotation(Command.class).name().equals(arguments[0])) {
                return List.of(each);
            }
        }
        return SUBCOMMANDS;
    }

    private static int fail(String reason, int status) {
        System.err.println("weft: " + reason.replaceAll("\\R", " "));
        return status;
    }
}
