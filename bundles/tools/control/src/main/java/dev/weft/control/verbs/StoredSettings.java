package dev.weft.control.verbs;

import dev.weft.spi.Configurable;
import dev.weft.spi.Parameter;
import dev.weft.spi.ParameterType;
import dev.weft.spi.Settings;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;

/** One change to Weft's configuration in Config Admin, which the registry takes in on another thread. */
final class StoredSettings implements Configurable {
    private static final String PID = "dev.weft";
    private static final long PATIENCE_SECONDS = 20;

    private final Services services;
    private final BlockingQueue<Settings> taken = new LinkedBlockingQueue<>();

    StoredSettings(Services services) {
        this.services = services;
    }

    /** Sets or removes one key, under whichever names it was stored, and returns when that has taken effect. */
    void change(String name, @Nullable String value) throws IOException, InterruptedException {
        synchronized (services) { // two changes at once would each lose the other's key
            Configuration stored = services.get(ConfigurationAdmin.class).getConfiguration(PID, "?");
            Map<String, Object> keys = new HashMap<>();
            if (stored.getProperties() != null) {
                keys.putAll(FrameworkUtil.asMap(stored.getProperties()));
            }
            boolean removed = keys.keySet().removeIf(key -> Settings.isSameKey(key, name));
            if (value != null) {
                keys.put(name, value);
            } else if (!removed) {
                return;
            }
            ServiceRegistration<?> listening = services.context().registerService(Configurable.class, this, null);
            try {
                stored.update(FrameworkUtil.asDictionary(keys));
                await(name, Settings.of(keys));
            } finally {
                listening.unregister();
            }
        }
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of();
    }

    @Override
    public void configure(Settings settings) {
        taken.add(settings);
    }

    private void await(String name, Settings expected) throws InterruptedException {
        Parameter<String> key = new Parameter<>(name, new ParameterType<>("any text", text -> text), "", "");
        Settings settings;
        do {
            settings = taken.poll(PATIENCE_SECONDS, TimeUnit.SECONDS);
            if (settings == null) {
                throw new IllegalStateException(
                        "the change is stored, but the registry has not taken it in within " + PATIENCE_SECONDS + " s");
            }
        } while (!settings.describe(key).equals(expected.describe(key)));
    }
}
