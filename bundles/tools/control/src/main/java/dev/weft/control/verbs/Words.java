package dev.weft.control.verbs;

import dev.weft.spi.ParameterType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What follows a verb. A verb takes its options, then its arguments, and ends with {@link #end} before it acts. */
final class Words {
    /** The words do not fit the verb. */
    static final class Misuse extends IllegalArgumentException {
        private static final long serialVersionUID = 1;

        Misuse(String reason) {
            super(reason);
        }
    }

    private final List<String> left;
    private final Path folder;

    Words(List<String> words, Path folder) {
        left = new ArrayList<>(words);
        this.folder = folder;
    }

    boolean option(String name) {
        return left.removeIf(name::equals);
    }

    boolean hasMore() {
        return !left.isEmpty();
    }

    /** A word that may be empty. */
    String value(String what) {
        if (left.isEmpty()) {
            throw new Misuse(what + " is missing");
        } else if (left.getFirst().startsWith("--")) {
            throw new Misuse("there is no option " + left.getFirst());
        }
        return left.removeFirst();
    }

    String next(String what) {
        String word = value(what);
        if (word.isBlank()) {
            throw new Misuse(what + " is empty");
        }
        return word;
    }

    void end() {
        if (hasMore()) {
            throw new Misuse("'" + value("") + "' is one word too many");
        }
    }

    /** What the caller means by a path. */
    Path path(String word) {
        return folder.resolve(ParameterType.PATH.parser().apply(word)).toAbsolutePath();
    }
}
