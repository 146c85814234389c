package dev.weft.standalone;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.Capability;
import dev.weft.api.Domain;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointType;
import dev.weft.api.Event;
import dev.weft.api.Hints;
import dev.weft.api.Place;
import dev.weft.api.RegionOptions;
import dev.weft.conformance.Node;
import dev.weft.embed.Weft;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/**
 * A process that peers read, write and send to, under automatic progress. It prints its address and its keys, obeys one
 * command on each line of its input, and exits when that ends. {@link Server} is the other end.
 */
final class ServerMain {
    static final int REGION_SIZE = 16 << 20;

    private final Node node;

    /** The first connection, on connected endpoints. */
    private final CompletableFuture<Endpoint> endpoint = new CompletableFuture<>();

    private ServerMain(Node node) {
        this.node = node;
    }

    /** The arguments are a {@link Setup}, and maybe the address to listen on. */
    public static void main(String[] arguments) throws Exception {
        Hints.Builder hints = Setup.valueOf(arguments[0]).hints();
        if (arguments.length > 1) {
            hints.source(new Place(arguments[1], null));
        }
        try (Weft weft = Weft.start();
                Node node = new Node(weft.registry(), hints.build())) {
            ServerMain server = new ServerMain(node);
            System.out.println(server.listen() + " " + server.keys());
            for (String line; (line = IO.readln()) != null; ) {
                System.out.println(server.obey(line.split(" ", -1)));
            }
        }
    }

    private Address listen() {
        if (node.domain().offer().endpointType() != EndpointType.CONNECTED) {
            endpoint.complete(node.endpoint());
            return node.endpoint().address();
        }
        Thread.ofPlatform().daemon().start(new FutureTask<>(() -> {
            while (true) {
                if (node.events().await(Duration.ofDays(1)) instanceof Event.Requested requested) {
                    endpoint.complete(node.domain()
                            .accept(
                                    requested.request(),
                                    new byte[0],
                                    node.options().build()));
                }
            }
        }));
        return node.domain().listen(node.events()).address();
    }

    private String keys() {
        Domain domain = node.domain();
        if (!domain.offer().capabilities().contains(Capability.RMA)) {
            return "0 0";
        }
        return Stream.of(
                        Arena.global().allocate(REGION_SIZE, 8),
                        domain.allocate(4096).segment())
                .map(memory ->
                        "" + domain.register(memory, RegionOptions.READ_WRITE).key())
                .collect(joining(" "));
    }

    private Object obey(String[] words) throws InterruptedException {
        return switch (words[0]) {
            case "receive" -> receive(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
            case "send" ->
                endpoint.join()
                        .inject(
                                new byte[] {Byte.parseByte(words[2])},
                                0,
                                1,
                                node.peers().insert(new Address(words[1])));
            case "share" ->
                node.domain()
                        .createSharedAddressVector(words[1])
                        .insert(endpoint.join().address());
            default -> throw new IllegalArgumentException(words[0]);
        };
    }

    /** Receives messages that start with numbers, each one more than the last, and returns the first of those. */
    private long receive(int count, int size) throws InterruptedException {
        MemorySegment buffer = Arena.ofAuto().allocate(size, 8);
        long first = 0;
        for (int i = 0; i < count; i++) {
            endpoint.join().receive(buffer, 0, size, AddressVector.ANY, 0);
            node.await().succeeded();
            long number = buffer.get(ValueLayout.JAVA_LONG, 0);
            first = i == 0 ? number : first;
            assertThat(number).isEqualTo(first + i);
        }
        return first;
    }
}
