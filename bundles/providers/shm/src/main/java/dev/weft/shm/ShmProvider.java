package dev.weft.shm;

import dev.weft.api.Address;
import dev.weft.api.AddressFormat;
import dev.weft.api.Capability;
import dev.weft.api.EndpointType;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Hints;
import dev.weft.api.Limit;
import dev.weft.api.MessageOrder;
import dev.weft.api.Offer;
import dev.weft.engine.Engine;
import dev.weft.engine.EngineAttributes;
import dev.weft.engine.files.Claim;
import dev.weft.engine.files.SharedDirectory;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.Parameter;
import dev.weft.spi.ParameterType;
import dev.weft.spi.Provider;
import dev.weft.spi.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.osgi.service.component.annotations.Component;

/** The {@code shm} provider. An address is {@code fi_shm://} and the 16 hexadecimal digits of a {@link Claim}'s owner. */
@Component
public final class ShmProvider implements Provider {
    static final String NAME = "shm";

    private static final String SCHEME = "fi_shm://";
    private static final Pattern ADDRESS = Pattern.compile(SCHEME + "\\p{XDigit}{16}", Pattern.CASE_INSENSITIVE);

    private static final Parameter<Path> DIRECTORY = new Parameter<>(
            "shm.directory",
            ParameterType.PATH,
            "/dev/shm",
            "Where shm endpoints meet. Containers that share this folder and a user can talk.");

    private static final int MOST_CONTEXTS = 256;

    /** A region that is mapped is reached at once, ahead of the messages that wait in the ring. */
    private static final Set<MessageOrder> ORDER =
            EnumSet.complementOf(EnumSet.of(MessageOrder.READ_AFTER_SEND, MessageOrder.WRITE_AFTER_SEND));

    private static final Offer OFFER = Offer.of(
            NAME,
            NAME,
            EngineAttributes.of(
                            EndpointType.RELIABLE_DATAGRAM,
                            "WEFT_SHM",
                            AddressFormat.TEXT,
                            ORDER,
                            Capability.TAGGED,
                            Capability.REMOTE_DATA,
                            Capability.RMA,
                            Capability.ATOMIC,
                            Capability.NAMED_RECEIVE_CONTEXT,
                            Capability.SHARED_ADDRESS_VECTOR,
                            Capability.LOCAL_PEERS)
                    .toBuilder()
                    .limit(Limit.MOST_TRANSMIT_CONTEXTS, MOST_CONTEXTS)
                    .limit(Limit.MOST_RECEIVE_CONTEXTS, MOST_CONTEXTS)
                    .limit(Limit.PROTOCOL_VERSION, Versions.OWN.newest())
                    .build());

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
        return NAME;
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(DIRECTORY);
    }

    @Override
    public boolean welcomesLayers() {
        return false;
    }

    /** A host and port to listen on concern only network endpoints, so they are no reason to decline. */
    @Override
    public List<Offer> offers(Hints hints, Settings settings) {
        Path directory = sharedDirectory(settings);
        if (!Files.isDirectory(directory) || !Files.isWritable(directory)) {
            throw declined(directory + " is no writable folder; name one with " + settings.cite(DIRECTORY));
        }
        if (hints.source().address().isPresent()) {
            throw declined("it picks the addresses of its endpoints itself");
        }
        if (hints.destination().isAnywhere()) {
            return List.of(OFFER);
        }
        Address peer = hints.destination()
                .address()
                .filter(address -> ADDRESS.matcher(address.text()).matches())
                .orElseThrow(() -> declined("the destination is no " + SCHEME + " address"));
        return List.of(OFFER.withAddresses(null, canonical(peer)));
    }

    @Override
    public Address canonical(Address address) {
        return addressOf(ownerOf(address));
    }

    @Override
    public Path sharedDirectory(Settings settings) {
        return settings.get(DIRECTORY);
    }

    @Override
    public EndpointDriver openEndpoint(EndpointContext context) {

        Address earlier = context.offer().localAddress(); // that of a path, whose peers look for it there again
        return openContext(context, earlier != null ? earlier : addressOf(Claim.randomNumber()), 0);
    }

    @Override
    public Address contextAddress(Address first, int index) {
        return addressOf(ownerOf(first) + index);
    }

    @Override
    public EndpointDriver openContext(EndpointContext context, Address first, int index) {
        SharedDirectory directory = new SharedDirectory(sharedDirectory(context.settings()));
        return new Engine(context, sink -> ShmTransport.open(directory, ownerOf(first), index, sink, context));
    }

    @Override
    public void leaving() {
        ShmFragment.load();
    }

    private static FabricException declined(String reason) {
        return new FabricException(ErrorCode.NO_MATCH, reason);
    }
}
