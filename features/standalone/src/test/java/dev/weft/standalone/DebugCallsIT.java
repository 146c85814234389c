package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.Endpoint;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import dev.weft.api.HookTarget;
import dev.weft.api.Monitor;
import dev.weft.api.Progress;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What the debug hook finds, and does not find, about contexts, threads, closing and waiting. */
@Timeout(30)
class DebugCallsIT extends Debugged {
    private static final int CLAIMING = Flags.TAGGED | Flags.PEEK | Flags.CLAIM;

    @Test
    void contextIsFoundOnlyWhereCompletionsWouldLookAlike() {
        for (long context : new long[] {0, 0, 7}) {
            a.receive(8, 1, context);
            b.receive(8, 2, context);
            a.endpoint().send(new byte[8], 0, 8, toB, 3, 0, HELD, context);
            a.endpoint().send(new byte[8], 0, 8, toB, 3, 0, HELD | Flags.INJECT, context);
            a.endpoint().receive(new byte[0], 0, 0, ANY, 9, 0, Flags.TAGGED | Flags.PEEK, context);
        }
        a.endpoint().cancel(7);
        a.receive(8, 1, 7);
        assertThatThrownBy(() -> a.endpoint().send(new byte[8], 0, 8, 99, 7)).hasMessageContaining("99");
        assertThat(found()).isEmpty();

        for (int i = 0; i < 3; i++) {
            a.receive(8, 1, 7);
        }
        a.endpoint().send(new byte[8], 0, 8, toB, 7);
        assertThat(found()).containsExactly("context 3", "context 1");
        assertThat(warnings.all()).hasSize(2);
    }

    @Test
    void claimHoldsItsContextUntilItsMessageIsReceived() {
        for (int i = 0; i < 3; i++) {
            a.endpoint().send(new byte[8], 0, 8, toB, 1, 0, HELD, 0);
        }
        lab.next(a, 3);
        for (int taking : new int[] {Flags.CLAIM, Flags.CLAIM | Flags.DISCARD}) {
            b.endpoint().receive(new byte[0], 0, 0, ANY, 2, 0, CLAIMING, 7);
            b.endpoint().receive(new byte[0], 0, 0, ANY, 1, 0, CLAIMING, 7);
            b.endpoint().receive(new byte[8], 0, 8, ANY, 1, 0, Flags.TAGGED | taking, 7);
            assertThat(lab.next(b, 3)).extracting(Done::code).containsExactly(ErrorCode.NO_MESSAGE, null, null);
        }
        assertThat(outstanding()).isZero();
        assertThat(found()).isEmpty();

        b.endpoint().receive(new byte[0], 0, 0, ANY, 1, 0, CLAIMING, 7);
        b.receive(8, 2, 7);
        b.endpoint().cancel(7);
        lab.close(b);
        assertThat(found()).containsExactly("context 1", "closed 1");
        assertThat(warnings.all().getLast()).contains("claim from any peer, tag 1, context 7");
    }

    @Test
    void secondThreadIsFoundAcrossTheEndpointsOfADomain() throws Exception {
        Endpoint sibling = a.domain().openEndpoint(a.options().build());
        String first = nextLine();
        a.endpoint().inject(new byte[1], 0, 1, toB);
        onAnotherThread(() -> b.endpoint().inject(new byte[1], 0, 1, toA));
        b.endpoint().inject(new byte[1], 0, 1, toA);
        assertThat(found())
                .as("another domain, and then a thread that has ended")
                .isEmpty();

        onAnotherThread(() -> sibling.inject(new byte[1], 0, 1, toB));
        assertThat(found()).containsExactly("thread 1");
        assertThat(warnings.next()).containsSubsequence("That is legal if", "\"other?[0m\"", "DebugCallsIT", first);
    }

    @Test
    void pollingThreadCountsButWeftsOwnAndAClosingOneDoNot() throws Exception {
        Node automatic = lab.unpolledNode(hints -> hints.progress(Progress.AUTOMATIC));
        automatic.receive(8, 1, 1);
        a.send(new byte[8], automatic, 1, 0);
        lab.pollUntil(() -> outstanding() == 0);
        Node safe = lab.automaticNode();
        safe.receive(8, 1, 1);
        onAnotherThread(() -> safe.endpoint().cancel(1));
        automatic.receive(8, 1, 1);
        onAnotherThread(automatic::close);
        assertThat(found()).containsExactly("closed 1");

        b.receive(8, 1, 1);
        a.endpoint().injectTagged(new byte[8], 0, 8, toB, 1);
        onAnotherThread(() -> {
            while (b.done().isEmpty()) {
                b.poll();
            }
        });
        assertThat(found()).containsExactly("closed 1", "thread 1");
        assertThat(records("findings").getLast().get("site")).asString().contains("Node.poll(");
    }

    @Test
    void closingIsFoundForWhatTheProgramCouldHaveWaitedFor() {
        String send = nextLine();
        a.endpoint().send(new byte[8], 0, 8, toB, 1, 0, HELD, 1);
        b.receive(8, 2, 2);
        b.endpoint().cancel(2);
        a.endpoint().close();
        b.endpoint().close();
        assertThat(found()).containsExactly("closed 1");
        assertThat(warnings.all()).singleElement().asString().contains("context 1", send);
    }

    @Test
    void stuckOperationsAreFoundOnceWhileNobodyPolls() throws Exception {
        a.receiveUntagged(8, 1);
        a.receive(8, ANY, 0, -1, 2);
        String receive = nextLine();
        a.endpoint().receiveTagged(new byte[8], 0, 8, ANY, 42, 0, 3);
        a.endpoint().send(new byte[8], 0, 8, toB, 1, 0, HELD, 4);
        try {
            instance.set("debug.stuckMillis", 50);
            assertThat(warnings.next()).contains("[stuck]", "after 50 ms", "tag 42", receive);
            assertThat(warnings.next()).contains("[stuck]", "must keep polling", "send of 8 bytes");
            assertThat(found()).containsExactly("stuck 1", "stuck 1");
            instance.set("debug.standingReceives", "yes");
            Instance.await(() -> found().size() == 4);
            assertThat(found()).containsOnly("stuck 1");
            assertThat(lab.next(a).succeeded().context()).isEqualTo(4);
        } finally {
            instance.set("debug.stuckMillis", 30_000).set("debug.standingReceives", "no");
        }
    }

    @Test
    void kindsCanBeLeftOutAndAMisspeltOneIsReported() throws Exception {
        try {
            instance.set("debug.ignore", "Context, thread");
            Node node = lab.node();
            node.receive(8, 1, 7);
            node.receive(8, 1, 7);
            lab.close(node);
            assertThat(found()).containsExactly("closed 2");
            instance.set("debug.ignore", "contexts");
            Instance.await(() -> warnings.all().stream().anyMatch(line -> line.contains("must be some of [changed, ")));
        } finally {
            instance.set("debug.ignore", "thread").set("debug.ignore", "");
        }
    }

    @Test
    void operationsFromBeforeItWasOnAreNoFindings() {
        Monitor monitor = instance.weft.monitor();
        byte[] buffer = new byte[8];
        b.endpoint().receive(buffer, 0, 4, ANY, 1);
        monitor.removeHook("debug", HookTarget.ALL);
        b.endpoint().receive(buffer, 4, 4, ANY, 2);
        monitor.addHook("debug", HookTarget.ALL);
        a.endpoint().inject(new byte[4], 0, 4, toB);
        a.endpoint().inject(new byte[4], 0, 4, toB);
        assertThat(lab.next(b, 2)).extracting(Done::context).containsExactly(1L, 2L);
        b.endpoint().receive(buffer, 0, 8, ANY, 1);
        assertThat(outstanding()).isEqualTo(1);
        assertThat(found()).isEmpty();
    }

    @Test
    void uninstallingLeavesNoThreadOrClassLoader() throws Exception {
        try (Instance own = new Instance("udp", "rxd", "rxm", "tcp");
                Lab ownLab = own.lab("shm")) {
            own.weft.monitor().addHook("debug", HookTarget.ALL);
            Node node = ownLab.node();
            node.receive(8, 1, 7);
            node.receive(8, 1, 7);
            assertThat(warnings.next()).contains("[context]");
            WeakReference<ClassLoader> loader = own.loader("dev.weft.debug");
            own.weft.uninstall("dev.weft.debug");
            Instance.awaitCollected(List.of(loader));
            assertThat(node.endpoint().cancel(7)).isTrue();
        }
    }

    private static void onAnotherThread(Runnable action) throws Exception {
        FutureTask<Void> task = new FutureTask<>(action, null);
        Thread.ofPlatform().name("other\u001b[0m").start(task).join();
        task.get();
    }
}
