package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What the README shows: {@code weft perf} goes on while {@code weft ctl} takes its provider away and gives it back. */
@Timeout(120)
class LinkCommandIT {
    @TempDir
    Path folder;

    @Test
    void perfMovesToTcpAndBack() throws Exception {
        try (Child perf = new Child(weft("perf -p ofi_link -t stream -S 64 --verify --duration 15 --json"))) {
            awaitStatus("shm +it is the best that answers");

            ctl("uninstall shm");
            awaitStatus("tcp on lo +left shm: ");
            ctl("install shm");
            awaitStatus("shm +it is better than tcp on lo");

            Child.Exit exit = perf.finish();
            assertThat(exit.status()).isZero();
            assertThat(exit.lines())
                    .singleElement()
                    .asString()
                    .contains("\"verified\":true", "\"paths\":[\"shm\",\"tcp\",\"shm\"]");
        }
    }

    @Test
    void traceShowsThePathsAndNoSecret() throws Exception {
        try (Instance weft = new Instance().set("hook", "trace;perf");
                Lab lab = weft.lab("ofi_link")) {
            Node sender = lab.node();
            Node receiver = lab.node();
            Traffic.exchange(lab, sender, receiver, 8);
            weft.weft.uninstall("dev.weft.shm");
            Traffic.exchange(lab, sender, receiver, 8);

            weft.weft.monitor().save("trace", folder.resolve("trace.txt"));
            String shown = Files.readString(folder.resolve("trace.txt"))
                    + weft.weft.monitor().reports()
                    + weft.weft.monitor().endpoints().stream()
                            .map(each -> each.address().text())
                            .toList();
            assertThat(shown)
                    .containsPattern("path .*"
                            + Pattern.quote(receiver.endpoint().address().toString()) + ".*tcp on lo: left shm")
                    .doesNotContain(
                            sender.endpoint().address().secret(),
                            receiver.endpoint().address().secret());
        }
    }

    /** Until both processes show it. */
    private void awaitStatus(String pattern) throws Exception {
        Predicate<String> shows = Pattern.compile(pattern).asPredicate();
        while (Command.run(weft("ctl all status")).lines().stream()
                        .filter(shows)
                        .count()
                < 2) {
            Thread.sleep(50);
        }
    }

    private void ctl(String verb) throws Exception {
        Child.Exit exit = Command.run(weft("ctl all " + verb));
        assertThat(exit.status()).as("%s", exit.lines()).isZero();
    }

    private ProcessBuilder weft(String line) {
        return Command.of("FI_CONTROL_DIRECTORY=" + folder.resolve("run") + " " + line);
    }
}
