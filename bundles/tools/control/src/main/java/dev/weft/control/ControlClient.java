package dev.weft.control;

import static java.util.stream.Collectors.joining;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.control.socket.Call;
import dev.weft.control.socket.ControlParameters;
import dev.weft.control.socket.Request;
import dev.weft.control.socket.SocketFolder;
import dev.weft.control.socket.Wire;
import dev.weft.spi.Settings;
import dev.weft.spi.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/**
 * Takes {@link Commands} to this user's processes. It needs no framework, and any thread may use it.
 *
 * {@snippet :
 * ControlClient client = new ControlClient();
 * Answer answer = client.call(client.find("4711"), List.of("stats"), Path.of(""));
 * }
 *
 * @param directory where the sockets are
 * @param toGreet how long a process may take to show that it runs. Until it has, it is sent nothing, so one that is
 *     stopped does not carry out the command when it goes on.
 * @param toAnswer how long the command may then take
 */
public record ControlClient(Path directory, Duration toGreet, Duration toAnswer) {
    /** For the folder that this process's environment and system properties name, or the default one. */
    public ControlClient() {
        this(ControlParameters.directory(Settings.of(Map.of())), Duration.ofSeconds(3), Duration.ofSeconds(60));
    }

    public ControlClient withDeadlines(Duration toGreet, Duration toAnswer) {
        return new ControlClient(directory, toGreet, toAnswer);
    }

    /**
     * Those that are alive, stopped ones too, by process id. The sockets of dead ones are removed.
     *
     * @throws FabricException if the folder is not this user's alone
     */
    public List<WeftProcess> processes() {
        try {
            return new SocketFolder(directory).living();
        } catch (IOException e) {
            throw new FabricException(ErrorCode.ACCESS, "cannot look for processes: " + Wire.reason(e), e);
        }
    }

    /**
     * By its {@link WeftProcess#id}, or the first that a process id still has.
     *
     * @throws IllegalArgumentException if there is none
     */
    public WeftProcess find(String id) {
        List<WeftProcess> all = processes();
        return all.stream()
                .filter(each -> List.of(Long.toString(each.pid()), each.pid() + "." + each.instance())
                        .contains(id.strip()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("no Weft process " + id + " listens in " + directory
                        + (all.isEmpty()
                                ? ""
                                : "; those that do are "
                                        + all.stream().map(WeftProcess::id).collect(joining(", ")))));
    }

    /** As {@link Commands#run}, in that process. If it cannot be reached, the answer says so. */
    public Answer call(WeftProcess process, List<String> words, Path folder) {
        try {
            return new Call(process, toGreet, toAnswer)
                    .make(new Request(words, folder.toAbsolutePath().toString()));
        } catch (IOException e) {
            return Answer.failed("process " + process.id() + ": " + Wire.reason(e))
                    .shownFor(words);
        }
    }

    /** Calls them all at once, each with the words that the function gives for it. */
    public SequencedMap<WeftProcess, Answer> callEach(
            List<WeftProcess> processes, Function<WeftProcess, List<String>> words, Path folder) {
        SequencedMap<WeftProcess, Answer> answers = new LinkedHashMap<>();
        try (ExecutorService callers = Executors.newThreadPerTaskExecutor(Threads.named("weft-ctl"))) {
            List<CompletableFuture<Answer>> calls = processes.stream()
                    .map(each -> CompletableFuture.supplyAsync(() -> call(each, words.apply(each), folder), callers))
                    .toList();
            for (int i = 0; i < calls.size(); i++) {
                answers.put(processes.get(i), calls.get(i).join());
            }
        }
        return answers;
    }

    /** Runs what follows {@code weft ctl}: {@code list}, or a process or {@code all} and then a command. */
    public Answer run(List<String> words, Path folder) {
        return new Dispatch(this, folder).run(words);
    }
}
