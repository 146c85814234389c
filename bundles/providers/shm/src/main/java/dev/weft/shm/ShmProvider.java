package dev.weft.shm;

import dev.weft.api.Address;
import dev.weft.api.Capability;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.engine.Engine;
import dev.weft.engine.files.Claim;
import dev.weft.engine.files.SharedDirectory;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.Provider;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.osgi.service.component.annotations.Component;

/** The {@code shm} provider. An address is {@code fi_shm://} and the 16 hexadecimal digits of a {@link Claim}'s owner. */
@Component
public final class ShmProvider implements Provider {
    private static final String SCHEME = "fi_shm://";
    private static final Pattern ADDRESS = Pattern.compile(SCHEME + "\\p{XDigit}{16}", Pattern.CASE_INSENSITIVE);

    static Address addressOf(long owner) {
        return new Address(SCHEME + HexFormat.of().toHexDigits(owner));
    }

    static long ownerOf(Address address) {
        if (!ADDRESS.matcher(address.text()).matches()) {
            throw new IllegalArgumentException(
                    "'" + address + "' is no shm address, which is " + SCHEME + " and 16 hexadecimal digits");
        }
        return HexFormat.fromHexDigitsToLong(address.text().substring(SCHEME.length()));
    }

    @Override
    public String name() {
        return "shm";
    }

    @Override
    public List<Offer> offers(Hints hints) {
        Path directory = SharedDirectory.configured().path();
        if (!Files.isDirectory(directory) || !Files.isWritable(directory)) {
            throw new FabricException(
                    ErrorCode.NO_MATCH,
                    directory + " is no writable folder; name one with -D" + SharedDirectory.PROPERTY);
        }
        return List.of(Engine.offer(name(), name(), null, hints, Capability.LOCAL_PEERS));
    }

    @Override
    public Address canonical(Address address) {
        return addressOf(ownerOf(address));
    }

    @Override
    public boolean sharesDomainMemory() {
        return true;
    }

    @Override
    public EndpointDriver openEndpoint(EndpointContext context) {
        return new Engine(context, sink -> ShmTransport.open(sink, context.scheduler(), context.sharedBlocks()));
    }
}
