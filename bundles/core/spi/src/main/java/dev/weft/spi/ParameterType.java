package dev.weft.spi;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.StringTokenizer;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * The values that a parameter allows.
 *
 * @param allowed completes "it must be ..."
 * @param parser throws {@link IllegalArgumentException} for any other text
 */
public record ParameterType<T>(String allowed, Function<String, T> parser) {
    public static final ParameterType<Path> PATH = new ParameterType<>("a path", ParameterType::path);

    public static final ParameterType<Boolean> BOOLEAN = new ParameterType<>(
            "yes, on, true or 1, or no, off, false or 0", text -> switch (text.toLowerCase(Locale.ROOT)) {
                case "yes", "y", "on", "true", "1" -> true;
                case "no", "n", "off", "false", "0" -> false;
                default -> throw new IllegalArgumentException();
            });

    public static final ParameterType<NameFilter> NAMES = new ParameterType<>(
            "names separated by commas, with ^ in front of the whole list to exclude them", NameFilter::parse);

    /** Decimal, or hexadecimal after {@code 0x}. */
    public static ParameterType<Long> wholeNumber(long least, long most) {
        return new ParameterType<>("a whole number from " + least + " to " + most, text -> {
            long number = text.regionMatches(true, 0, "0x", 0, 2) ? Long.decode(text) : Long.parseLong(text);
            if (number < least || number > most) {
                throw new IllegalArgumentException();
            }
            return number;
        });
    }

    /** The parts of a list, each without the spaces and quotes around it. Empty ones are left out. */
    public static List<String> split(String text, String separators) {
        return Collections.list(new StringTokenizer(text, separators)).stream()
                .map(part -> tidy(part.toString()))
                .filter(part -> !part.isEmpty())
                .toList();
    }

    /** Drops the spaces and quotes that shells, unit files and editors leave around a value. */
    static String tidy(String text) {
        return Wrapping.ENDS.matcher(text).replaceAll("");
    }

    private static Path path(String text) {
        return text.startsWith("~/") ? Path.of(System.getProperty("user.home"), text.substring(2)) : Path.of(text);
    }

    private static final class Wrapping {
        private static final String RUN = "[\\s\\h\\uFEFF\"'\\u2018\\u2019\\u201C\\u201D]++";
        static final Pattern ENDS = Pattern.compile("\\A" + RUN + "|" + RUN + "\\z");
    }
}
