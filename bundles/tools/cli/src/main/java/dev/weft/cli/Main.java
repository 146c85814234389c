package dev.weft.cli;

import dev.weft.cli.console.ConsoleCommand;
import dev.weft.cli.ctl.CtlCommand;
import dev.weft.cli.doctor.DoctorCommand;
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
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Runs a subcommand. Whatever goes wrong becomes one line, and exit status 2 for bad usage or 1 otherwise. */
@Command(
        name = "weft",
        description = "High-performance communication for the JVM.",
        versionProvider = Main.Version.class,
        footer = {
            "%nExamples:",
            "  weft doctor                     check this host",
            "  weft perf -p shm -t latency     time two processes",
            "  weft java Hello.java            run a program",
            "  weft run -n 4 Ring.java         run an MPI job",
            "  weft ctl all hook add perf      count the traffic of running programs",
            "%nEach command has a --help of its own."
        })
public final class Main {
    private static final List<Class<?>> SUBCOMMANDS = List.of(
            CompletionCommand.class,
            ConsoleCommand.class,
            CtlCommand.class,
            DoctorCommand.class,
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

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"weft " + Main.class.getPackage().getImplementationVersion()};
        }
    }

    private Main() {}

    public static void main(String[] arguments) {
        System.setProperty("java.util.logging.SimpleFormatter.format", "weft: %4$s: %5$s%6$s%n");
        CommandLine command = commandLine(arguments);
        command.setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((e, _) -> fail(e.getMessage() + " (see --help)", 2))
                .setExecutionExceptionHandler((e, _, _) -> fail(PerfCommand.describe(e), 1));
        System.exit(command.execute(arguments));
    }

    /** Reading a subcommand's options is slow, so the one that is named comes alone. */
    static CommandLine commandLine(String... arguments) {
        CommandLine command = new CommandLine(new Main());
        for (Class<?> each : SUBCOMMANDS) {
            if (arguments.length > 0 && each.getAnnotation(Command.class).name().equals(arguments[0])) {
                return command.addSubcommand(each);
            }
        }
        SUBCOMMANDS.forEach(command::addSubcommand);
        // The script runs these itself.
        return command.addSubcommand("run", described("Starts a job on this host."))
                .addSubcommand("java", described("Runs java with Weft on the class path."))
                .addSubcommand("javac", described("Runs javac with Weft on the class path."))
                .addSubcommand("classpath", described("Prints that class path."));
    }

    private static CommandSpec described(String description) {
        CommandSpec spec = CommandSpec.create();
        spec.usageMessage().description(description);
        return spec;
    }

    private static int fail(String reason, int status) {
        System.err.println("weft: " + reason.replaceAll("\\R", " "));
        return status;
    }
}
