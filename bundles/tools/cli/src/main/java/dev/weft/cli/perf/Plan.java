package dev.weft.cli.perf;

import dev.weft.api.Capability;
import dev.weft.api.Hints;
import dev.weft.api.Progress;
import dev.weft.api.Threading;
import java.util.List;
import java.util.Locale;

/** One measurement, as both sides must set it up. */
record Plan(
        String provider,
        Workload workload,
        long size,
        BufferKind buffers,
        Threading threading,
        Progress progress,
        boolean verify) {

    /** Verified messages each need their own place, and the window shrinks to keep those within this. */
    private static final long VERIFIED_BYTES = 256 << 20;

    static Plan decode(List<String> words) {
        return new Plan(
                words.get(0),
                Workload.valueOf(words.get(1)),
                Long.parseLong(words.get(2)),
                BufferKind.valueOf(words.get(3)),
                Threading.valueOf(words.get(4)),
                Progress.valueOf(words.get(5)),
                Boolean.parseBoolean(words.get(6)));
    }

    static String spell(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    Object[] encode() {
        return new Object[] {provider, workload, size, buffers, threading, progress, verify};
    }

    Hints hints(String localHost) {
        return Hints.builder()
                .provider(provider)
                .capabilities(
                        Capability.TAGGED,
                        switch (workload) {
                            case WRITE -> Capability.RMA;
                            case ATOMIC -> Capability.ATOMIC;
                            default -> Capability.TAGGED;
                        })
                .threading(threading)
                .progress(progress)
                .localHost(localHost)
                .build();
    }

    int window() {
        return verify ? Math.clamp(VERIFIED_BYTES / Math.max(1, size), 1, workload.window) : workload.window;
    }

    int operations() {
        return workload == Workload.LATENCY ? 2 : window();
    }

    /** How far apart the places of a window's messages are. Unverified ones share a place. */
    long stride() {
        return verify ? size : 0;
    }

    /** After a one-sided workload's bytes lies the place of the signals, which must not disturb them. */
    long bufferSize() {
        return Math.max(1, size + stride() * (window() - 1)) + (workload.isOneSided() ? Long.BYTES : 0);
    }
}
