package dev.weft.registry.catalog;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;

/**
 * Where a bundle came from. It is kept in the bundle's location, so that it lasts as long as the bundle does.
 *
 * @param turn its place in the order of finding, which an update inherits
 * @param file the jar, if it came from one
 * @param stamp the state that the file had, unless the bundle is read from it in place
 * @param watched whether that is in a provider folder
 */
public record Origin(
        long bundle,
        long turn,
        @Nullable Path file,
        @Nullable String stamp,
        boolean watched) {
    private static final Pattern OURS = Pattern.compile("weft(-folder)?:(\\d*):([^:]*):[^:]*:(.*)", Pattern.DOTALL);
    private static final String IN_PLACE = "reference:file:";

    public static Origin of(Bundle bundle) {
        long id = bundle.getBundleId();
        String location = bundle.getLocation();
        Matcher ours = OURS.matcher(location);
        if (ours.matches()) {
            long turn = ours.group(2).isEmpty() ? id : Long.parseLong(ours.group(2));
            return new Origin(id, turn, Path.of(ours.group(4)), ours.group(3), ours.group(1) != null);
        }
        Path file = location.startsWith(IN_PLACE)
                ? Path.of(location.substring(IN_PLACE.length()).replace("%25", "%"))
                        .normalize()
                : null;
        return new Origin(id, id, file, null, false);
    }

    /** A location that no other bundle has, even one from the same file. */
    public static String location(Path file, boolean watched, @Nullable Origin predecessor) {
        String turn = predecessor == null ? "" : Long.toString(predecessor.turn());
        return String.join(
                ":",
                watched ? "weft-folder" : "weft",
                turn,
                stampOf(file),
                Long.toString(ThreadLocalRandom.current().nextLong()),
                file.toString());
    }

    /** Changes when the file does, or the path comes to lead to another. */
    public static String stampOf(Path file) {
        try {
            BasicFileAttributes state = Files.readAttributes(file, BasicFileAttributes.class);
            return state.size() + "-" + state.lastModifiedTime().toMillis() + "-" + Objects.hashCode(state.fileKey());
        } catch (IOException _) {
            return "absent";
        }
    }

    /** Whether this is that file as it is now. */
    public boolean isCurrent(Path jar) {
        return jar.equals(file) && (stamp == null || stamp.equals(stampOf(jar)));
    }
}
