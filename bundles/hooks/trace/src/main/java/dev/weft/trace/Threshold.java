package dev.weft.trace;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.spi.Settings;
import org.jspecify.annotations.Nullable;

/** How long an operation may take before the ring is dumped. */
record Threshold(long nanos, boolean coversReceives) {
    static Threshold of(Settings settings) {
        long nanos = settings.get(TraceParameters.THRESHOLD).toNanos();
        return new Threshold(nanos == 0 ? Long.MAX_VALUE : nanos, settings.get(TraceParameters.SLOW_RECEIVES));
    }

    boolean isSet() {
        return nanos != Long.MAX_VALUE;
    }

    /** What was cancelled, as at closing, took as long as the program chose. */
    boolean isPassed(long took, boolean received, @Nullable FabricException error) {
        return took > nanos && (coversReceives || !received) && (error == null || error.code() != ErrorCode.CANCELLED);
    }
}
