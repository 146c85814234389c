package dev.weft.control;

import static java.util.stream.Collectors.joining;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The outcome of a command, in two forms. Neither holds a character that could steer a terminal.
 *
 * @param status {@link #DONE}, {@link #FAILED} or {@link #MISUSED}, fit for an exit status
 * @param text for people, with no line end after the last line
 * @param json one line; for a failure, an object whose {@code error} is the reason
 */
public record Answer(int status, String text, String json) {
    public static final int DONE = 0;
    public static final int FAILED = 1;

    /** The words are no command. */
    public static final int MISUSED = 2;

    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}&&[^\\n\\t]]");
    private static final Gson GSON =
            new GsonBuilder().serializeNulls().disableHtmlEscaping().create();

    public Answer {
        text = UNPRINTABLE.matcher(text.stripTrailing()).replaceAll("?");
        json = UNPRINTABLE.matcher(json).replaceAll(found -> Matcher.quoteReplacement(escaped(found.group())));
    }

    /** The data is made of maps, lists, numbers and text. */
    public static Answer of(int status, String text, Object data) {
        return new Answer(status, text, GSON.toJson(data));
    }

    public static Answer done(String text, Object data) {
        return of(DONE, text, data);
    }

    public static Answer failed(String reason) {
        return of(FAILED, reason, Map.of("error", reason));
    }

    public static Answer misused(String reason) {
        return of(MISUSED, reason, Map.of("error", reason));
    }

    public boolean isDone() {
        return status == DONE;
    }

    /** With the JSON as its text, if these words ask for that. */
    public Answer shownFor(List<String> words) {
        return words.contains(Commands.JSON_OPTION) ? new Answer(status, json, json) : this;
    }

    private static String escaped(String characters) {
        return characters.chars().mapToObj("\\u%04x"::formatted).collect(joining());
    }
}
