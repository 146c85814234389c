package dev.weft.console;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.weft.control.Answer;
import dev.weft.control.Commands;
import dev.weft.control.ControlClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The processes that the page shows: this user's, and the one that the Web Console runs in if that is a Weft.
 *
 * @param own the commands of this framework, which work even with its socket turned off
 */
record Processes(ControlClient client, @Nullable Commands own) {
    private static final String OWN = "this";
    private static final Path HERE = Path.of("");

    /** As {@code weft ctl list}. */
    Answer list() {
        Answer others = client.run(List.of("list"), HERE);
        if (own == null) {
            return others;
        }
        List<JsonElement> all = new ArrayList<>();
        if (others.isDone()) {
            all.addAll(JsonParser.parseString(others.json()).getAsJsonArray().asList());
        }
        // Among several Wefts of one JVM, nothing tells which socket is this one's.
        if (all.stream().filter(Processes::isThisJvm).count() == 1) {
            all.removeIf(Processes::isThisJvm);
        }
        JsonObject self = new JsonObject();
        self.addProperty("process", OWN);
        self.addProperty("command", "process");
        all.addFirst(self);
        return Answer.done("", all);
    }

    /** As {@code weft ctl PROCESS WORDS}. */
    Answer run(String process, List<String> words) {
        return own != null && process.equals(OWN)
                ? own.run(words, HERE)
                : client.run(Stream.concat(Stream.of(process), words.stream()).toList(), HERE);
    }

    private static boolean isThisJvm(JsonElement process) {
        return process.getAsJsonObject().get("pid").getAsLong()
                == ProcessHandle.current().pid();
    }
}
