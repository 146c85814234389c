package dev.weft.shell;

import static java.util.Objects.requireNonNullElse;

import dev.weft.control.Answer;
import dev.weft.control.Commands;
import dev.weft.control.ControlClient;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Descriptor;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** {@link Commands} in Gogo's scope {@code weft}. Each prints its text, since Karaf drops a script's results, or throws with the reason. */
@Component(
        service = GogoCommands.class,
        property = {
            "osgi.command.scope=weft",
            "osgi.command.function=status",
            "osgi.command.function=install",
            "osgi.command.function=uninstall",
            "osgi.command.function=update",
            "osgi.command.function=hook",
            "osgi.command.function=stats",
            "osgi.command.function=trace",
            "osgi.command.function=param",
            "osgi.command.function=ctl"
        })
public final class GogoCommands {
    private final Commands commands;

    @Activate
    public GogoCommands(@Reference Commands commands) {
        this.commands = commands;
    }

    @Descriptor("show endpoints, providers and hooks")
    public void status(CommandSession session, @Descriptor("[--why] [--json]") String... words) {
        run(session, "status", words);
    }

    @Descriptor("install a provider or a hook")
    public void install(CommandSession session, @Descriptor("NAME|JAR [--json]") String... words) {
        run(session, "install", words);
    }

    @Descriptor("drain a provider or a hook, and remove it")
    public void uninstall(CommandSession session, @Descriptor("NAME [--json]") String... words) {
        run(session, "uninstall", words);
    }

    @Descriptor("replace a provider or a hook; open endpoints stay on the old one")
    public void update(CommandSession session, @Descriptor("NAME JAR [--json]") String... words) {
        run(session, "update", words);
    }

    @Descriptor("put a hook on endpoints, or take it off")
    public void hook(
            CommandSession session, @Descriptor("add|remove NAME[@PROVIDER|@ENDPOINT] [--json]") String... words) {
        run(session, "hook", words);
    }

    @Descriptor("print what the hooks have gathered")
    public void stats(CommandSession session, @Descriptor("[--reset] [--json]") String... words) {
        run(session, "stats", words);
    }

    @Descriptor("save what the trace hook has recorded")
    public void trace(CommandSession session, @Descriptor("FILE [--json]") String... words) {
        run(session, "trace", words);
    }

    @Descriptor("show or set parameters")
    public void param(CommandSession session, @Descriptor("[NAME [VALUE|--unset]] [--json]") String... words) {
        run(session, "param", words);
    }

    @Descriptor("list this user's Weft processes, or run one of these commands in them")
    public void ctl(CommandSession session, @Descriptor("list, or PID|all COMMAND") String... words) {
        print(new ControlClient().run(List.of(words), folderOf(session)));
    }

    private void run(CommandSession session, String verb, String[] words) {
        print(commands.run(Stream.concat(Stream.of(verb), Stream.of(words)).toList(), folderOf(session)));
    }

    private static Path folderOf(CommandSession session) {
        return requireNonNullElse(session.currentDir(), Path.of(""));
    }

    private static void print(Answer answer) {
        if (!answer.isDone()) {
            throw new IllegalArgumentException(answer.text());
        }
        System.out.println(answer.text());
    }
}
