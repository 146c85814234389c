package dev.weft.spi;

import java.io.Closeable;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** For clean-up that must go on whatever happens. */
public final class Closing {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.CORE);

    private Closing() {}

    public static void quietly(@Nullable Closeable resource) {
        try {
            if (resource != null) {
                resource.close();
            }
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "closing failed", e);
        }
    }
}
