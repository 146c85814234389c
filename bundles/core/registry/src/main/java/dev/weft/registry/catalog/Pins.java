package dev.weft.registry.catalog;

import dev.weft.spi.ParameterType;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.osgi.framework.Version;

/** The value of {@code FI_PROVIDER_PIN}: the one version that each of some providers may have. */
public record Pins(Map<String, Version> versions) {
    public static Pins parse(String text) {
        Map<String, Version> versions = new HashMap<>();
        for (String pin : ParameterType.split(text, ",")) {
            List<String> parts = ParameterType.split(pin, "=");
            if (parts.size() != 2
                    || versions.put(parts.getFirst().toLowerCase(Locale.ROOT), version(parts.getLast())) != null) {
                throw new IllegalArgumentException();
            }
        }
        return new Pins(Map.copyOf(versions));
    }

    /** Whether a version is the one that was named. One without a qualifier stands for any. */
    public static boolean means(Version named, Version version) {
        return named.equals(version)
                || named.equals(new Version(version.getMajor(), version.getMinor(), version.getMicro()));
    }

    /** As OSGi writes it, or with Maven's dash before the qualifier. */
    public static Version version(String text) {
        return Version.parseVersion(text.replaceFirst("^(\\d+\\.\\d+\\.\\d+)-", "$1."));
    }

    public boolean allows(Registration candidate) {
        Version pin = versions.get(candidate.name());
        return pin == null || means(pin, candidate.version());
    }
}
