package com.example.sizes;

import dev.weft.api.Flags;
import dev.weft.api.Report;
import dev.weft.spi.Hook;
import dev.weft.spi.Site;
import dev.weft.spi.Tap;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.osgi.service.component.annotations.Component;

/** Counts the sends that were accepted, by the power of two that their length is below. */
@Component
public final class SizesHook implements Hook {
    /** Endpoints of different domains count at the same time. */
    private final AtomicLongArray counts = new AtomicLongArray(Long.SIZE);

    @Override
    public String name() {
        return "ofi_hook_sizes";
    }

    @Override
    public Tap attach(Site site) {
        return new Tap() {
            private long lastLength;

            @Override
            public void posting(int id, int flags, Object buffer, long offset, long length, long peer, long context) {
                lastLength = length;
            }

            @Override
            public void returned(int id, int flags, boolean accepted) {
                if (accepted && (flags & Flags.SEND) != 0) {
                    counts.incrementAndGet(Long.SIZE - Long.numberOfLeadingZeros(lastLength));
                }
            }
        };
    }

    @Override
    public Report report() {
        List<String> notes = IntStream.range(0, counts.length())
                .filter(bits -> counts.get(bits) > 0)
                .mapToObj(bits -> counts.get(bits) + " sends under " + (1L << bits) + " bytes")
                .toList();
        return new Report(name(), List.of(), notes);
    }

    @Override
    public void reset() {
        IntStream.range(0, counts.length()).forEach(bits -> counts.set(bits, 0));
    }
}
