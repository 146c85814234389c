package dev.weft.control;

import java.nio.file.Path;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The commands that show and steer this Weft. It is an OSGi service, and any thread may use it.
 *
 * {@snippet :
 * Answer answer = commands.run(List.of("hook", "add", "perf@shm"), Path.of(""));
 * System.out.println(answer.text());
 * }
 */
@ProviderType
public interface Commands {
    /** One line for each command: its words, at least two spaces, and what it does. */
    String USAGE = """
            status [--why]                 Show endpoints, providers and hooks.
            install NAME|JAR               Install a provider or a hook.
            uninstall NAME                 Drain it and remove it.
            update NAME JAR                Replace it. Open endpoints stay on the old one.
            hook add|remove NAME[@WHERE]   Put a hook on all, a provider or an endpoint.
            stats [--reset]                Print what the hooks have gathered.
            trace FILE                     Save what the trace hook has recorded.
            param [NAME [VALUE|--unset]]   Show or set parameters.
            """;

    /** The word that makes an answer's text its JSON, wherever it stands. */
    String JSON_OPTION = "--json";

    /**
     * Runs one command. What goes wrong is in the answer, and is not thrown.
     *
     * @param folder what relative paths among the words start from
     */
    Answer run(List<String> words, Path folder);
}
