package dev.weft.control.socket;

import java.nio.file.Path;
import java.util.List;

/**
 * A command as it is sent.
 *
 * @param folder the caller's, absolute
 */
public record Request(List<String> words, String folder) {
    public Request {
        words = List.copyOf(words);
        if (!Path.of(folder).isAbsolute()) {
            throw new IllegalArgumentException("the folder " + folder + " is not absolute");
        }
    }
}
