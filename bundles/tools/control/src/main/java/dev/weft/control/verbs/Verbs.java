package dev.weft.control.verbs;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.weft.api.FabricException;
import dev.weft.api.Spelling;
import dev.weft.control.Answer;
import dev.weft.control.Commands;
import dev.weft.control.socket.Wire;
import dev.weft.spi.Log;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** Finds the verb of a command, and turns whatever it throws into an answer. */
public final class Verbs implements Commands {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.CORE);

    private interface Verb {
        Answer run(Words words) throws IOException, InterruptedException;
    }

    private final Map<String, Verb> verbs;

    public Verbs(Services services) {
        Names names = new Names(services);
        Bundles bundles = new Bundles(services, names);
        Hooks hooks = new Hooks(services, names);
        verbs = Map.of(
                "status", words -> Status.run(services, words),
                "install", bundles::install,
                "uninstall", bundles::uninstall,
                "update", bundles::update,
                "hook", hooks::change,
                "stats", hooks::stats,
                "trace", hooks::trace,
                "param", new Parameters(services, names)::run);
    }

    @Override
    public Answer run(List<String> given, Path folder) {
        List<String> words =
                given.stream().filter(word -> !word.equals(JSON_OPTION)).toList();
        String name = words.isEmpty() ? "" : words.getFirst();
        Verb verb = verbs.get(name);
        Answer answer = verb == null
                ? Answer.misused("there is no command '" + name + "'" + Spelling.suggestion(name, verbs.keySet())
                        + "; the commands are " + String.join(", ", new TreeSet<>(verbs.keySet())))
                : attempt(name, verb, new Words(words.subList(1, words.size()), folder));
        return answer.shownFor(given);
    }

    private static Answer attempt(String name, Verb verb, Words words) {
        try {
            return verb.run(words);
        } catch (Words.Misuse e) {
            return Answer.misused(e.getMessage() + "; usage: " + usageOf(name));
        } catch (IOException e) {
            return Answer.failed(Wire.reason(e));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return Answer.failed("the command was interrupted, and may still take effect");
        } catch (IllegalArgumentException | IllegalStateException | UnsupportedOperationException | FabricException e) {
            return Answer.failed(requireNonNullElse(e.getMessage(), e.toString()));
        } catch (RuntimeException | LinkageError e) {
            LOG.log(Level.DEBUG, "the command " + name + " failed", e);
            return Answer.failed(name + " failed: " + e);
        }
    }

    private static String usageOf(String name) {
        return USAGE.lines()
                .filter(line -> line.startsWith(name + " "))
                .map(line -> line.substring(0, line.indexOf("  ")))
                .collect(joining());
    }
}
