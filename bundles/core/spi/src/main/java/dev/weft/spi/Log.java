package dev.weft.spi;

import java.lang.System.Logger.Level;
import java.util.Locale;
import java.util.ResourceBundle;
import org.jspecify.annotations.Nullable;

/**
 * A {@link System.Logger} named {@code dev.weft.PROVIDER.SUBSYSTEM} that obeys {@code FI_LOG_LEVEL}, {@code FI_LOG_PROV}
 * and {@code FI_LOG_SUBSYS}.
 */
public final class Log implements System.Logger {
    /** The provider's name for what belongs to no provider. */
    public static final String CORE = "core";

    /** The parts of a provider, under libfabric's names. */
    public enum Subsystem {
        CORE,
        FABRIC,
        DOMAIN,
        EP_CTRL,
        EP_DATA,
        AV,
        CQ,
        EQ,
        MR,
        CNTR;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * What is logged.
     *
     * @param least if null, the logging library decides. Otherwise this level and those above it are logged, at {@code
     *     INFO} or higher so that they pass that library's default threshold.
     */
    public record Policy(@Nullable Level least, NameFilter providers, NameFilter subsystems) {}

    private static volatile Policy policy = new Policy(null, NameFilter.ALL, NameFilter.ALL);

    private final String provider;
    private final Subsystem subsystem;

    private Log(String provider, Subsystem subsystem) {
        this.provider = provider;
        this.subsystem = subsystem;
    }

    public static System.Logger of(String provider, Subsystem subsystem) {
        return new Log(provider, subsystem);
    }

    /** For the registry, which reads the three parameters. */
    public static void follow(Policy chosen) {
        policy = chosen;
    }

    @Override
    public String getName() {
        return "dev.weft." + provider + "." + subsystem;
    }

    @Override
    public boolean isLoggable(Level level) {
        Policy current = policy;
        return (current.least() == null
                        || level.getSeverity() >= current.least().getSeverity())
                && current.providers().passes(provider)
                && current.subsystems().passes(subsystem.name())
                && target().isLoggable(shown(level));
    }

    @Override
    public void log(Level level, @Nullable ResourceBundle bundle, String message, Throwable thrown) {
        if (isLoggable(level)) {
            target().log(shown(level), bundle, message, thrown);
        }
    }

    @Override
    public void log(Level level, @Nullable ResourceBundle bundle, String format, Object @Nullable ... parameters) {
        if (isLoggable(level)) {
            target().log(shown(level), bundle, format, parameters);
        }
    }

    private System.Logger target() {
        return System.getLogger(getName());
    }

    private static Level shown(Level level) {
        return policy.least() != null && level.getSeverity() < Level.INFO.getSeverity() ? Level.INFO : level;
    }
}
