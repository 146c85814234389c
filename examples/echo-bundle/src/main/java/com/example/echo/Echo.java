package com.example.echo;

import dev.weft.api.FabricException;
import dev.weft.api.Registry;
import dev.weft.messenger.Message;
import dev.weft.messenger.Messenger;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Sends every message back. It starts when {@code etc/com.example.echo.cfg} gives it a port and a secret. */
@Component(immediate = true, configurationPid = "com.example.echo", configurationPolicy = ConfigurationPolicy.REQUIRE)
public final class Echo {
    private static final System.Logger LOG = System.getLogger(Echo.class.getName());

    @interface Settings {
        String host() default "127.0.0.1";

        int port();

        String secret();
    }

    private final Messenger messenger;
    private final Thread server = Thread.ofVirtual().unstarted(this::serve);

    @Activate
    public Echo(@Reference Registry registry, Settings settings) {
        messenger = Messenger.builder()
                .host(settings.host())
                .port(settings.port())
                .secret(settings.secret())
                .open(registry);
    }

    @Activate
    void start() {
        server.start();
    }

    @Deactivate
    void stop() throws InterruptedException {
        server.interrupt();
        server.join();
        messenger.close();
    }

    private void serve() {
        while (true) {
            try {
                Message request = messenger.receive(Messenger.ANY_TAG, Duration.ofDays(1));
                request.sender().send(request.tag(), request.bytes(), Duration.ofSeconds(30));
            } catch (TimeoutException | FabricException e) {
                LOG.log(System.Logger.Level.INFO, "no answer was sent: {0}", e.getMessage());
            } catch (InterruptedException _) {
                return;
            }
        }
    }
}
