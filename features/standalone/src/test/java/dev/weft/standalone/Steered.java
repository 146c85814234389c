package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.weft.control.Answer;
import dev.weft.control.ControlClient;
import dev.weft.control.WeftProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A Weft in this JVM that listens in a folder of the test's own, and a client of it. */
final class Steered implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    final Instance instance;
    final ControlClient client;
    final WeftProcess process;
    private final Path folder;

    Steered(Path folder, String... without) throws Exception {
        this.folder = folder;
        client = clientOf(folder);
        List<WeftProcess> before = client.processes();
        instance = new Instance(without)
                .set("control.directory", client.directory().toString());
        Instance.await(() -> client.processes().size() > before.size());
        process = client.processes().stream()
                .filter(each -> !before.contains(each))
                .findFirst()
                .orElseThrow();
    }

    static ControlClient clientOf(Path folder) {
        return new ControlClient(folder.resolve("run"), PATIENCE, PATIENCE);
    }

    /** Words are separated by spaces, and paths start from the test's folder. */
    Answer ask(String line) {
        return client.call(process, List.of(line.split(" ", -1)), folder);
    }

    String text(String line) {
        Answer answer = ask(line);
        assertThat(answer.status()).as(answer.text()).isZero();
        return answer.text();
    }

    JsonElement json(String line) {
        return JsonParser.parseString(text(line + " --json"));
    }

    @Override
    public void close() {
        instance.close();
    }
}
