package dev.weft.shm;

import dev.weft.engine.files.SharedDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The versions of the protocol that an endpoint speaks. A sender writes without waiting for its receiver, so it must know
 * them first: they are the target of a symbolic link beside the socket, which is made whole and takes no page.
 */
record Versions(int oldest, int newest) {
    static final Versions OWN = new Versions(2, 2);

    /** That version has no link. */
    private static final Versions FIRST = new Versions(1, 1);

    private static final long SERIAL = -1;
    private static final Pattern TEXT = Pattern.compile("versions-(\\d{1,3})-(\\d{1,3})");

    static Versions of(SharedDirectory directory, long owner) throws IOException {
        Path link = directory.file(owner, SERIAL);
        Matcher text = TEXT.matcher(
                Files.isSymbolicLink(link) ? Files.readSymbolicLink(link).toString() : "");
        return text.matches() ? new Versions(Integer.parseInt(text.group(1)), Integer.parseInt(text.group(2))) : FIRST;
    }

    void publish(SharedDirectory directory, long owner) throws IOException {
        Files.createSymbolicLink(directory.file(owner, SERIAL), Path.of("versions-" + oldest + "-" + newest));
    }

    boolean has(long version) {
        return version >= oldest && version <= newest;
    }

    /** The highest of both. */
    int agreeWith(Versions theirs) {
        int version = Math.min(newest, theirs.newest);
        if (!has(version) || !theirs.has(version)) {
            throw Frame.violation("it speaks versions %d to %d of the shm protocol, and this side %d to %d"
                    .formatted(theirs.oldest, theirs.newest, oldest, newest));
        }
        return version;
    }
}
