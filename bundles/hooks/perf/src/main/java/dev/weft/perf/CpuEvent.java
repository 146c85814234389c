package dev.weft.perf;

import java.util.Locale;
import java.util.Optional;

/** What {@code FI_PERF_CNTR} can name, with its type and number in {@code linux/perf_event.h}. */
enum CpuEvent {
    CPU_CYCLES(0, 0),
    CPU_INSTR(0, 1),
    PAGE_FAULTS(1, 2);

    final long type;
    final long config;

    CpuEvent(long type, long config) {
        this.type = type;
        this.config = config;
    }

    static Optional<CpuEvent> parse(String text) {
        return text.isEmpty() ? Optional.empty() : Optional.of(valueOf(text.toUpperCase(Locale.ROOT)));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
