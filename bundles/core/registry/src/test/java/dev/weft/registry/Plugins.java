package dev.weft.registry;

import dev.weft.api.Address;
import dev.weft.api.ApiVersion;
import dev.weft.api.Attributes;
import dev.weft.api.Capability;
import dev.weft.api.EndpointType;
import dev.weft.api.Hints;
import dev.weft.api.Limit;
import dev.weft.api.Offer;
import dev.weft.api.Progress;
import dev.weft.api.Threading;
import dev.weft.registry.catalog.Origin;
import dev.weft.registry.catalog.Registration;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.EndpointSource;
import dev.weft.spi.Hook;
import dev.weft.spi.Layer;
import dev.weft.spi.Plugin;
import dev.weft.spi.Provider;
import dev.weft.spi.Settings;
import dev.weft.spi.Site;
import dev.weft.spi.Tap;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.osgi.framework.Version;

/** Made-up providers and layers, which offer but open nothing. */
public final class Plugins {
    private static final AtomicLong IDS = new AtomicLong();

    private Plugins() {}

    public static Attributes attributes(EndpointType type, Capability... capabilities) {
        return Attributes.builder()
                .endpointType(type)
                .capabilities(List.of(capabilities))
                .threading(Threading.SAFE)
                .progress(Progress.AUTOMATIC)
                .build();
    }

    public static Registration register(Plugin plugin) {
        return register(plugin, "1.0.0", null);
    }

    /** Each is found after the one before, in this provider folder if there is one. */
    public static Registration register(Plugin plugin, String version, String folder) {
        long id = IDS.incrementAndGet();
        Origin origin = folder == null
                ? new Origin(id, id, null, null, false)
                : new Origin(id, id, Path.of(folder, "a.jar"), "stamp", true);
        return Registration.of(id, plugin, Version.parseVersion(version), origin);
    }

    public static Core core(String name, EndpointType... types) {
        List<Offer> offers = Stream.of(types)
                .map(type -> Offer.of("net", "dev0", attributes(type, Capability.MESSAGE)))
                .toList();
        return new Core(name, ApiVersion.CURRENT, true, _ -> offers);
    }

    public record Core(String name, ApiVersion apiVersion, boolean welcomesLayers, Function<Hints, List<Offer>> answer)
            implements Provider {
        public Core refusingLayers() {
            return new Core(name, apiVersion, false, answer);
        }

        public Core following(int major, int minor) {
            return new Core(name, new ApiVersion(major, minor), welcomesLayers, answer);
        }

        public Core answering(Function<Hints, List<Offer>> answer) {
            return new Core(name, apiVersion, welcomesLayers, answer);
        }

        @Override
        public List<Offer> offers(Hints hints, Settings settings) {
            return answer.apply(hints);
        }

        @Override
        public Address canonical(Address address) {
            throw new UnsupportedOperationException();
        }

        @Override
        public EndpointDriver openEndpoint(EndpointContext context) {
            throw new UnsupportedOperationException();
        }
    }

    /** Makes tagged reliable datagrams out of endpoints of one type, with the inject size of the core less a header. */
    public record Utility(String name, EndpointType over) implements Layer {
        @Override
        public Attributes gives(Settings settings) {
            return attributes(EndpointType.RELIABLE_DATAGRAM, Capability.MESSAGE, Capability.TAGGED).toBuilder()
                    .limit(Limit.INJECT_SIZE, 1000)
                    .build();
        }

        @Override
        public Attributes needs(Attributes asked, Settings settings) {
            return Attributes.builder()
                    .endpointType(over)
                    .capabilities(List.of(Capability.MESSAGE))
                    .build();
        }

        @Override
        public Attributes givesOver(Attributes core, Settings settings) {
            return gives(settings).toBuilder()
                    .limit(Limit.INJECT_SIZE, Math.max(0, core.limits().injectSize() - 16))
                    .build();
        }

        @Override
        public EndpointDriver openEndpoint(EndpointContext context, EndpointSource core) {
            throw new UnsupportedOperationException();
        }
    }

    public record Spy(String name) implements Hook {
        @Override
        public Tap attach(Site site) {
            return new Tap() {};
        }
    }
}
