package dev.weft.standalone;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.Flags;
import dev.weft.api.HookTarget;
import dev.weft.api.Monitor;
import dev.weft.api.ProviderInfo;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hooks that come and go on open endpoints. */
class MonitorIT {
    private static final List<String> HOOKS = List.of("noop", "perf", "profile", "trace", "debug");
    private static final int WINDOW = 32;

    @AutoClose
    final Instance weft = new Instance();

    @AutoClose
    final Warnings warnings = new Warnings();

    private final Monitor monitor = weft.weft.monitor();

    @ParameterizedTest
    @CsvSource({"shm, true", "shm, false", "tcp, true", "tcp, false"})
    void thousandAttachesLoseAndReorderNothing(String provider, boolean oneThread) {
        try (Lab lab =
                new Lab(weft.registry, () -> oneThread ? Platform.fastest(provider) : Platform.defaults(provider))) {
            Node sender = lab.node();
            Node receiver = lab.node();
            AtomicLong windows = new AtomicLong();
            CompletableFuture<Void> churn = CompletableFuture.runAsync(() -> churn(windows));
            try {
                while (!churn.isDone()) {
                    exchangeWindow(lab, sender, receiver, windows.incrementAndGet());
                }
            } finally {
                windows.set(-1);
            }
            churn.join();
            lab.glance();

            assertThat(sender.done()).isEmpty();
            assertThat(receiver.done()).isEmpty();
            assertThat(warnings.all()).isEmpty();
        }
    }

    @Test
    void hookGoesOnEverythingOneProviderOrOneEndpoint() throws Exception {
        try (Lab shm = weft.lab("shm");
                Lab rxm = weft.lab("tcp;ofi_rxm")) {
            HookTarget first = HookTarget.endpoint(monitor.numberOf(shm.node().endpoint()));
            monitor.addHook("noop", HookTarget.provider("TCP"));
            shm.node();
            rxm.node();
            assertThat(stacks()).containsExactly("shm", "shm", "ofi_hook_noop ofi_rxm tcp");

            monitor.addHook("ofi_hook_noop", first);
            assertThat(stacks()).containsExactly("ofi_hook_noop shm", "shm", "ofi_hook_noop ofi_rxm tcp");

            monitor.addHook("noop", HookTarget.ALL);
            monitor.removeHook("noop", first);
            weft.set("drainMillis", 100);
            assertThat(stacks()).containsExactly("shm", "ofi_hook_noop shm", "ofi_hook_noop ofi_rxm tcp");

            weft.set("hook", "noop@shm");
            Instance.await(() -> stacks().equals(List.of("ofi_hook_noop shm", "ofi_hook_noop shm", "ofi_rxm tcp")));
            assertThat(monitor.hooks()).containsExactly("noop@shm");
        }
    }

    @Test
    void mistakesAreRefusedAndChangeNothing() {
        assertThatThrownBy(() -> monitor.addHook("tcp", HookTarget.ALL)).hasMessage("tcp is no hook");
        assertThatThrownBy(() -> monitor.addHook("perf;trace", HookTarget.ALL)).hasMessageContaining("one hook");
        assertThatThrownBy(() -> monitor.addHook("noop", HookTarget.endpoint(99)))
                .hasMessageContaining("99");
        assertThatThrownBy(() -> monitor.removeHook("noop", HookTarget.ALL)).hasMessageContaining("not been asked for");
        assertThatThrownBy(() -> monitor.save("nop", Path.of("unused"))).hasMessageContaining("did you mean 'noop'");
        assertThatThrownBy(() -> monitor.save("noop", Path.of("unused"))).hasMessageContaining("records nothing");
        assertThat(monitor.hooks()).isEmpty();
    }

    /** Some traffic passes between any two changes. */
    private void churn(AtomicLong windows) {
        for (int round = 0; round < 2000; round++) {
            String hook = HOOKS.get(round % HOOKS.size());
            if (round / HOOKS.size() % 2 == 0) {
                monitor.addHook(hook, HookTarget.ALL);
            } else {
                monitor.removeHook(hook, HookTarget.ALL);
            }
            for (long before = windows.get(); before >= 0 && windows.get() == before; ) {
                LockSupport.parkNanos(10_000);
            }
        }
    }

    /** Some messages are injected, some come before their receive, and now and then one needs a rendezvous. */
    private static void exchangeWindow(Lab lab, Node sender, Node receiver, long window) {
        List<byte[]> messages = IntStream.range(0, WINDOW)
                .mapToObj(i -> lab.bytes(i == 5 && window % 50 == 0 ? 300_000 : 8 + i))
                .toList();
        List<byte[]> buffers = new ArrayList<>();
        for (int i = 0; i < WINDOW; i++) {
            sender.sendUntagged(messages.get(i), receiver, i % 2 == 0 ? Flags.INJECT : Flags.NONE, i);
            if (i == WINDOW / 2) {
                receiver.poll();
            }
        }
        for (int i = 0; i < WINDOW; i++) {
            buffers.add(receiver.receiveUntagged(messages.get(i).length, WINDOW + i));
        }

        assertThat(lab.next(sender, WINDOW / 2).stream()
                        .mapToLong(done -> done.succeeded().context())
                        .sorted()
                        .toArray())
                .isEqualTo(LongStream.range(0, WINDOW).filter(i -> i % 2 == 1).toArray());
        lab.next(receiver, WINDOW).forEach(Done::succeeded);
        assertThat(buffers.toArray()).isEqualTo(messages.toArray());
    }

    private List<String> stacks() {
        return monitor.endpoints().stream()
                .map(each -> each.stack().stream().map(ProviderInfo::name).collect(joining(" ")))
                .toList();
    }
}
