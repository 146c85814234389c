package dev.weft.standalone;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.Capability;
import dev.weft.api.CompletionQueue;
import dev.weft.api.Domain;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointOptions;
import dev.weft.api.EndpointType;
import dev.weft.api.Event;
import dev.weft.api.EventQueue;
import dev.weft.api.Fabric;
import dev.weft.api.MemoryRegion;
import dev.weft.api.Offer;
import dev.weft.api.RegionOptions;
import dev.weft.conformance.Done;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** An endpoint of Weft and one of C that know each other, each with all its memory registered. */
final class CLink implements AutoCloseable {
    /** What both sides run. */
    enum Stack {
        TCP_MSG("tcp"),
        TCP_RDM("tcp", Capability.TAGGED),
        RXM("tcp;ofi_rxm", Capability.TAGGED, Capability.ATOMIC),
        RXD("udp;ofi_rxd", Capability.TAGGED, Capability.ATOMIC);

        final String provider;
        final boolean tagged;
        final boolean atomic;

        Stack(String provider, Capability... extras) {
            this.provider = provider;
            tagged = List.of(extras).contains(Capability.TAGGED);
            atomic = List.of(extras).contains(Capability.ATOMIC);
        }
    }

    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final byte[] NO_DATA = {};

    final CPeer c;
    final MemorySegment memory = Arena.ofAuto().allocate(CPeer.MEMORY, Long.BYTES);
    final MemoryRegion region;
    final Endpoint endpoint;
    final long peer;

    private final Fabric fabric;
    private final CompletionQueue queue;
    private final Deque<Done> done = new ArrayDeque<>();
    private final Random random = new Random(1);

    /**
     * Starts both sides.
     *
     * @param weftConnects for connected endpoints; otherwise whoever posts first connects
     * @param virtual whether both regions are reached by address and not by offset
     */
    CLink(CLibrary library, Stack stack, boolean weftConnects, boolean virtual) throws Exception {
        boolean connected = stack == Stack.TCP_MSG;
        Path program = CPeer.program();
        Path file = Files.createTempFile(program.getParent(), "memory", "");
        ProcessBuilder command = library.load(new ProcessBuilder(
                program.toString(),
                library.nameOf(stack.provider, !connected),
                connected ? "msg" : "rdm",
                file.toString(),
                stack.tagged ? "tagged" : "",
                stack.atomic ? "atomic" : "",
                virtual ? "virtual" : ""));
        command.environment().put("FI_TCP_MAX_SAVED_SIZE", "100000"); // so that C's tcp starts rendezvous too

        Offer offer = Platform.registry()
                .offers(Platform.defaults(stack.provider)
                        .endpointType(connected ? EndpointType.CONNECTED : EndpointType.RELIABLE_DATAGRAM)
                        .build())
                .getFirst();
        assertThat(offer.provider()).isEqualTo(stack.provider);
        fabric = Platform.registry().openFabric(offer);
        Domain domain = fabric.openDomain(offer);
        queue = domain.openCompletionQueue();
        region = domain.register(
                memory, virtual ? RegionOptions.READ_WRITE.withVirtualAddressing() : RegionOptions.READ_WRITE);
        c = new CPeer(command, file);
        if (connected) {
            endpoint = weftConnects ? connect(domain) : accept(domain);
            peer = Endpoint.CONNECTED_PEER;
        } else {
            AddressVector peers = domain.openAddressVector();
            endpoint = domain.openEndpoint(peers, queue);
            peer = peers.insert(c.address());
            c.tell("meet", portOf(endpoint.address()));
        }
        assertThat(c.readLine()).isEqualTo("ready");
    }

    /** These stacks, on each library. */
    static Stream<Arguments> rows(Predicate<Stack> wanted) {
        return Stream.of(CLibrary.values())
                .flatMap(library -> Stream.of(Stack.values()).filter(wanted).map(stack -> arguments(library, stack)));
    }

    /** Gives the start of either side's memory new seeded contents, and returns them. */
    byte[] fill(MemorySegment side, int size) {
        byte[] bytes = new byte[size];
        random.nextBytes(bytes);
        side.copyFrom(MemorySegment.ofArray(bytes));
        return bytes;
    }

    static byte[] bytes(MemorySegment side, long offset, long size) {
        return side.asSlice(offset, size).toArray(ValueLayout.JAVA_BYTE);
    }

    /** Weft's next completion. */
    Done next() throws InterruptedException {
        if (done.isEmpty()) {
            queue.await(completion -> done.add(Done.of(completion)), PATIENCE);
        }
        assertThat(done).as("Weft's completions").isNotEmpty();
        return done.removeFirst();
    }

    @Override
    public void close() {
        fabric.close();
        c.close();
    }

    private Endpoint connect(Domain domain) throws IOException {
        c.tell("accept");
        return domain.connect(
                c.address(),
                NO_DATA,
                EndpointOptions.on(queue).events(domain.openEventQueue()).build());
    }

    private Endpoint accept(Domain domain) throws IOException, InterruptedException {
        EventQueue events = domain.openEventQueue();
        c.tell("meet", portOf(domain.listen(events).address()));
        Event.Requested asked = (Event.Requested) requireNonNull(events.await(PATIENCE), "C's request");
        return domain.accept(
                asked.request(),
                NO_DATA,
                EndpointOptions.on(queue).events(events).build());
    }

    private static int portOf(Address address) {
        return Integer.parseInt(address.text().replaceAll(".*:", ""));
    }
}
