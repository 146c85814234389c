package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.ErrorCode;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.io.IOException;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Uses ucx with no special environment, uninstalls it, and waits for a signal. */
final class UcxMain {
    private static volatile Object sometimesNull;

    private UcxMain() {}

    public static void main(String[] arguments) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("the hook ran")));
        Instance instance = new Instance().set("drainMillis", 10);
        instance.registry.offers(Platform.defaults(null).build());
        instance.registry.offers(Platform.defaults("tcp").build());
        assertThat(maps()).doesNotContain("libuc");
        List<Long> code = startOfAllocators();
        String signals = caughtSignals();

        Lab lab = instance.lab("ucx");
        Node one = lab.node();
        Node other = lab.node();
        provokeSignals();
        Traffic.exchange(lab, one, other, 1 << 20);
        assertThat(maps()).contains("libucp", "jna");
        assertThat(startOfAllocators()).as("code that UCX's hooks rewrite").isEqualTo(code);
        assertThat(caughtSignals()).isEqualTo(signals);

        one.receive(1, 1, 7);
        WeakReference<ClassLoader> loader = instance.loader("dev.weft.ucx");
        instance.weft.uninstall("dev.weft.ucx");
        assertThat(lab.next(one).code()).isEqualTo(ErrorCode.PROVIDER_GONE);
        Instance.awaitCollected(List.of(loader));
        provokeSignals();
        System.out.println("waiting");
        Thread.sleep(Duration.ofMinutes(1));
    }

    /** Compiled code finds a null by a SIGSEGV. */
    private static void provokeSignals() {
        for (int i = 1; i <= 200_000; i++) {
            try {
                sometimesNull = i % 10_000 == 0 ? null : "";
                var _ = sometimesNull.hashCode();
            } catch (NullPointerException _) {
                System.gc();
            }
        }
    }

    @SuppressWarnings("restricted")
    private static List<Long> startOfAllocators() {
        return Stream.of("malloc", "free", "mmap", "munmap", "madvise", "brk", "shmat")
                .map(Linker.nativeLinker().defaultLookup()::findOrThrow)
                .map(function -> function.reinterpret(8).get(ValueLayout.JAVA_LONG_UNALIGNED, 0))
                .toList();
    }

    /** Those below 32, since the C library takes the next two when it needs them. */
    private static String caughtSignals() throws IOException {
        String mask = Files.readString(Path.of("/proc/self/status")).replaceAll("(?s).*SigCgt:\\s*(\\w+).*", "$1");
        return Long.toBinaryString(Long.parseUnsignedLong(mask, 16) & Integer.MAX_VALUE);
    }

    private static String maps() throws IOException {
        return Files.readString(Path.of("/proc/self/maps"));
    }
}
