package dev.weft.api;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** A provider's resources on one interface, with one rule for threading and progress ({@code fid_domain}). */
@ProviderType
public interface Domain extends AutoCloseable {
    Offer offer();

    AddressVector openAddressVector();

    /**
     * Makes an address vector that this user's other processes on this host can open by its name. It lasts until it is
     * closed or this process ends, and no peer can be removed from it.
     *
     * @param name 1 to 64 letters, digits and {@code _.-}
     * @throws FabricException if the name is taken
     */
    AddressVector createSharedAddressVector(String name);

    /**
     * Opens such a vector for reading. It has all that its maker has inserted, and will insert.
     *
     * @throws FabricException if there is none
     */
    AddressVector openSharedAddressVector(String name);

    CompletionQueue openCompletionQueue();

    Counter openCounter();

    EventQueue openEventQueue();

    /**
     * Opens an endpoint that is ready for use ({@code fi_endpoint}, {@code fi_ep_bind} and {@code fi_enable}).
     *
     * @throws FabricException if the system refuses, as with a port that is taken
     */
    Endpoint openEndpoint(EndpointOptions options);

    default Endpoint openEndpoint(AddressVector peers, CompletionQueue sends, CompletionQueue receives) {
        return openEndpoint(
                EndpointOptions.on(sends).receives(receives).peers(peers).build());
    }

    default Endpoint openEndpoint(AddressVector peers, CompletionQueue completions) {
        return openEndpoint(peers, completions, completions);
    }

    /** Opens a context for each of the options, up to {@link Limit#MOST_RECEIVE_CONTEXTS}. */
    ScalableEndpoint openScalableEndpoint(List<EndpointOptions> contexts);

    SharedTransmitContext openSharedTransmitContext();

    /** Its receives complete, and are counted, as these options say. */
    SharedReceiveContext openSharedReceiveContext(EndpointOptions options);

    /** Listens on the offer's local address ({@code fi_passive_ep} and {@code fi_listen}). */
    PassiveEndpoint listen(EventQueue events);

    /**
     * Opens an endpoint and starts connecting it ({@code fi_connect}). Operations may be posted at once.
     *
     * @param data at most {@link Limit#CONNECTION_DATA_SIZE} bytes for the peer's {@link ConnectionRequest}
     */
    Endpoint connect(Address peer, byte[] data, EndpointOptions options);

    /** Opens an endpoint for a request that came to this domain ({@code fi_accept}). */
    Endpoint accept(ConnectionRequest request, byte[] data, EndpointOptions options);

    /**
     * Lets peers reach memory ({@code fi_mr_reg}). Buffers for local use need no registration.
     *
     * @throws FabricException if another region has the key
     */
    MemoryRegion register(MemorySegment memory, RegionOptions options);

    /**
     * Allocates zeroed memory that any thread may use, and that this domain moves fastest.
     *
     * @throws FabricException if there is not that much
     */
    DomainMemory allocate(long size);

    /**
     * Makes a zeroed direct buffer that outlives this domain, and that the garbage collector frees. A large one is moved as
     * fast as {@link #allocate}'s memory, while the host has plenty of that. Any thread may call this.
     */
    ByteBuffer allocateBuffer(int size);

    /** Any thread may call this, whatever the domain's threading. */
    @Override
    void close();
}
