package dev.weft.debug;

import dev.weft.spi.Parameter;
import dev.weft.spi.ParameterType;
import dev.weft.spi.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** The hook's parameters, as some settings have them. */
record Options(Set<Mistake> ignored, Duration stuckAfter, boolean checksStandingReceives, long comparedBytes) {
    private static final Parameter<Set<Mistake>> IGNORE = new Parameter<>(
            "debug.ignore",
            new ParameterType<>("some of " + List.of(Mistake.values()) + ", separated by commas", Options::mistakes),
            "",
            "The kinds of finding to leave out, such as thread for a program that hands a domain from thread to thread.");

    private static final Parameter<Long> STUCK = new Parameter<>(
            "debug.stuckMillis",
            ParameterType.wholeNumber(1, 999_999_999_999L),
            "30000",
            "How long an operation may be outstanding before it counts as stuck.");

    private static final Parameter<Boolean> STANDING = new Parameter<>(
            "debug.standingReceives",
            ParameterType.BOOLEAN,
            "no",
            "Whether a receive that names neither its source nor a whole tag can count as stuck. Servers keep such posted.");

    private static final Parameter<Long> COMPARED = new Parameter<>(
            "debug.comparedBytes",
            ParameterType.wholeNumber(4096, Long.MAX_VALUE),
            "16777216",
            "How many bytes of a buffer are checked for changes. A longer one is sampled.");

    static final List<Parameter<?>> PARAMETERS = List.of(IGNORE, STUCK, STANDING, COMPARED);

    static Options of(Settings settings) {
        return new Options(
                settings.get(IGNORE),
                Duration.ofMillis(settings.get(STUCK)),
                settings.get(STANDING),
                settings.get(COMPARED));
    }

    boolean seeks(Mistake kind) {
        return !ignored.contains(kind);
    }

    private static Set<Mistake> mistakes(String text) {
        return ParameterType.split(text, ",; ").stream()
                .map(name -> Mistake.valueOf(name.toUpperCase(Locale.ROOT)))
                .collect(Collectors.toUnmodifiableSet());
    }
}
