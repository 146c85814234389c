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
                    || versions.put(parts.getFirst().toLowerCase(Locale.ROOT), Version.parseVersion(parts.getLast()))
                            != null) {
                throw new IllegalArgumentException();
            }
        }
        return new Pins(Map.copyOf(versions));
    }

    /** A pin without a qualifier allows any. */
    boolean allows(Registration candidate) {
        Version pin = versions.get(candidate.name());
        Version version = candidate.version();
        return pin == null
                || pin.equals(version)
                || pin.equals(new Version(version.getMajor(), version.getMinor(), version.getMicro()));
    }
}
