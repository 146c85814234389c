package dev.weft.cli;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;

/** The JSON that commands print. */
public final class Json {
    private static final Gson GSON =
            new GsonBuilder().serializeNulls().disableHtmlEscaping().create();

    private Json() {}

    /** Maps, lists, numbers and text, on one line. */
    public static String of(Object value) {
        return GSON.toJson(value);
    }
}
