package dev.weft.job;

import static java.util.Objects.requireNonNullElse;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Environment variables, read as people type them. A blank one counts as unset. */
public final class Variables {
    private final Map<String, String> values;

    public Variables(Map<String, String> values) {
        this.values = Map.copyOf(values);
    }

    public @Nullable String text(String name) {
        String value = values.getOrDefault(name, "").strip();
        return value.isEmpty() ? null : value;
    }

    public int number(String name, int otherwise) {
        return number(name, otherwise, Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    public int number(String name, int otherwise, int least, int most) {
        String text = text(name);
        if (text == null) {
            return otherwise;
        }
        long value = text.matches("[-+]?\\d{1,18}") ? Long.parseLong(text) : Long.MIN_VALUE;
        if (value < least || value > most) {
            String range = least == Integer.MIN_VALUE
                    ? ""
                    : " from " + least + (most == Integer.MAX_VALUE ? " up" : " to " + most);
            throw bad(name, text, "a whole number" + range);
        }
        return (int) value;
    }

    /** A number other than 0 is yes, except that -1 leaves the choice open. */
    public boolean flag(String name, boolean otherwise) {
        String text = requireNonNullElse(text(name), "-1");
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "-1" -> otherwise;
            case "y", "yes", "true", "on" -> true;
            case "0", "n", "no", "false", "off" -> false;
            default -> {
                if (!text.matches("[1-9]\\d*")) {
                    throw bad(name, text, "1, 0, yes, no, true, false, on or off");
                }
                yield true;
            }
        };
    }

    private static FabricException bad(String name, String text, String wanted) {
        return new FabricException(
                ErrorCode.INVALID, name + " is '" + text.replaceAll("\\p{Cntrl}", "?") + "', but must be " + wanted);
    }
}
