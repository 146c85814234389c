package com.example.unix;

import dev.weft.api.Address;
import dev.weft.api.AddressFormat;
import dev.weft.api.Attributes;
import dev.weft.api.Capability;
import dev.weft.api.Guarantee;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.engine.Engine;
import dev.weft.engine.EngineAttributes;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.Provider;
import dev.weft.spi.Settings;
import java.util.List;
import java.util.Set;
import org.osgi.service.component.annotations.Component;

/** Reliable messages over Unix-domain sockets. The engine matches them, and {@link UnixTransport} moves their bytes. */
@Component
public final class UnixProvider implements Provider {
    static final String SCHEME = "fi_unix://";

    @Override
    public String name() {
        return "unix";
    }

    @Override
    public List<Offer> offers(Hints hints, Settings settings) {
        // Every message follows the one before it on a stream, whether or not it has a receive.
        Attributes attributes =
                EngineAttributes.reliable("UNIX", AddressFormat.TEXT, Capability.LOCAL_PEERS).toBuilder()
                        .withdrawn(Set.of(Guarantee.WAITING_AT_THE_SENDER, Guarantee.PASSING))
                        .build();
        return List.of(Offer.of("unix", "unix", attributes));
    }

    @Override
    public Address canonical(Address address) {
        if (!address.text().matches(SCHEME + "/[!-~]{1,100}")) {
            throw new IllegalArgumentException("'" + address + "' is no address such as " + SCHEME + "/tmp/socket");
        }
        return address;
    }

    @Override
    public EndpointDriver openEndpoint(EndpointContext context) {
        return new Engine(context, sink -> new UnixTransport(sink, context.scheduler()));
    }
}
