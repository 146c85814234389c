package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.CompletionQueue;
import dev.weft.api.Progress;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Reading a queue with next to no progress. */
@Timeout(60)
class TakeEndedIT {
    @Test
    void givesWhatHasEndedAtOnceAndStarvesNothing() {
        try (Lab lab = Platform.lab("tcp")) {
            Node sender = lab.automaticNode();
            Node receiver = lab.unpolledNode(hints -> hints.progress(Progress.MANUAL));
            CompletionQueue queue = receiver.queue();
            List<Long> contexts = new ArrayList<>();
            receiver.receive(1, 1, 1);
            byte[] received = receiver.receive(1, 2, 2);
            receiver.endpoint().cancel(1);
            assertThat(queue.takeEnded(done -> contexts.add(done.context()))).isOne();

            sender.send(new byte[] {7}, receiver, 2, 0);
            while (queue.takeEnded(done -> contexts.add(done.context())) == 0) {
                assertThat(Thread.interrupted()).isFalse();
            }
            assertThat(contexts).containsExactly(1L, 2L);
            assertThat(received).containsExactly(7);
        }
    }
}
