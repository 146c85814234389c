package dev.weft.debug;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.spi.Log;
import dev.weft.spi.NameFilter;
import dev.weft.spi.Settings;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CallersTest {
    @Test
    void threadThatComesDuringAPostIsToldApartFromOneThatComesAfterIt() throws InterruptedException {
        Log.follow(new Log.Policy(System.Logger.Level.ERROR, NameFilter.ALL, NameFilter.ALL));
        Findings findings = new Findings();
        Callers callers = new Callers(findings);
        Options options = Options.of(Settings.of(Map.of()));
        Runnable post = () -> {
            callers.enter(1, options);
            callers.leave();
        };
        callers.enter(1, options);
        Thread.ofPlatform().start(post).join();
        callers.leave();
        post.run();
        Thread.ofVirtual().start(post).join();
        assertThat(findings.report(0).tables().getLast().records())
                .extracting(row -> row.get("kind"))
                .containsExactly("concurrent", "thread");
    }
}
