package dev.weft.control.host;

import dev.weft.control.Answer;
import dev.weft.control.Commands;
import dev.weft.control.socket.ControlParameters;
import dev.weft.control.verbs.Services;
import dev.weft.control.verbs.Verbs;
import dev.weft.spi.Configurable;
import dev.weft.spi.Parameter;
import dev.weft.spi.Settings;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;

/** Publishes the commands. It starts in every process, so it loads them only when one is run. */
@Component(service = {Commands.class, Configurable.class})
public final class ControlComponent implements Commands, Configurable {
    private final Services services;
    private final Keeper keeper;
    private @Nullable Commands verbs;

    @Activate
    public ControlComponent(BundleContext context) {
        services = new Services(context);
        keeper = new Keeper(this, services);
    }

    @Deactivate
    void stop() {
        keeper.close();
    }

    @Override
    public Answer run(List<String> words, Path folder) {
        return verbs().run(words, folder);
    }

    @Override
    public List<Parameter<?>> parameters() {
        return ControlParameters.ALL;
    }

    @Override
    public void configure(Settings settings) {
        keeper.follow(settings);
    }

    private synchronized Commands verbs() {
        if (verbs == null) {
            verbs = new Verbs(services);
        }
        return verbs;
    }
}
