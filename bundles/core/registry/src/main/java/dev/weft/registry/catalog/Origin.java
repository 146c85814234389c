package dev.weft.registry.catalog;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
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
 * @param stamp for a jar from a provider folder, the state that its file had
 */
public record Origin(
        long bundle,
        long turn,
        @Nullable Path file,
        @Nullable String stamp) {
    private static final Pattern OURS = Pattern.compile("weft:(\\d*):([^:]*):[^:]*:(.*)", Pattern.DOTALL);
    private static final String IN_PLACE = "reference:file:";

    public static Origin of(Bundle bundle) {
        long id = bundle.getBundleId();
        String location = bundle.getLocation();
        Matcher ours = OURS.matcher(location);
        if (ours.matches()) {
            long turn = ours.group(1).isEmpty() ? id : Long.parseLong(ours.group(1));
            return new Origin(id, turn, Path.of(ours.group(3)), ours.group(2).isEmpty() ? null : ours.group(2));
        }
        Path file = location.startsWith(IN_PLACE)
                ? Path.of(location.substring(IN_PLACE.length()).replace("%25", "%"))
                        .normalize()
                : null;
        return new Origin(id, id, file, null);
    }

    /** A location that no other bundle has, even one from the same file. */
    public static String location(Path file, @Nullable String stamp, @Nullable Origin predecessor) {
        String turn = predecessor == null ? "" : Long.toString(predecessor.turn());
        return "weft:" + turn + ":" + requireNonNullElse(stamp, "") + ":"
                + ThreadLocalRandom.current().nextLong() + ":" + file;
    }
}
