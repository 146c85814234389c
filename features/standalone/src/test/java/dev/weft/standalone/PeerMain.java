package dev.weft.standalone;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.Hints;
import dev.weft.api.RegionOptions;
import dev.weft.conformance.Done;
import dev.weft.conformance.Node;
import dev.weft.embed.Weft;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.Writer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** The other process of a test. It prints its address, plays its role, and exits when its input ends. */
final class PeerMain {
    static final int LONGEST = 16 << 20;
    static final long NEVER_SENT = 99;

    private PeerMain() {}

    public static void main(String[] arguments) throws Throwable {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        String role = arguments[1];
        // A filter binds only the thread that installs it, so that thread must do all the copying.
        Hints.Builder hints =
                role.equals("sandboxed echo") ? Platform.fastest(arguments[0]) : Platform.defaults(arguments[0]);
        try (Weft weft = Weft.start();
                Node node = new Node(weft.registry(), hints.build())) {
            MemorySegment shared = node.domain().allocate(4096).segment();
            System.out.println(node.endpoint().address().text());
            switch (role) {
                case "idle" -> {}
                case "echo" -> echo(node);
                case "sandboxed echo" -> {
                    Seccomp.forbidCopyingBetweenProcesses();
                    System.out.println(node.domain()
                            .register(Arena.ofAuto().allocate(LONGEST), RegionOptions.READ_WRITE)
                            .key());
                    echo(node);
                }
                case "send to itself" -> {
                    node.send(new byte[1], node, 1, 0);
                    Done done = node.await();
                    System.out.println(done.code() + " " + done.error());
                }
                case "flood" -> flood(node, node.peers().insert(new Address(input.readLine())), shared);
                case "all to all" -> greetAll(node, input.readLine());
                default -> throw new IllegalArgumentException(role);
            }
            input.transferTo(Writer.nullWriter());
        }
    }

    /** Sends each message back, until an empty one. */
    private static void echo(Node node) throws InterruptedException {
        MemorySegment buffer = Arena.ofAuto().allocate(LONGEST);
        for (long length = -1; length != 0; ) {
            node.endpoint().receiveTagged(buffer, 0, LONGEST, AddressVector.ANY, 1, 0, 0);
            Done request = node.await().succeeded();
            length = request.length();
            long peer = request.unknownSource() == null
                    ? request.peer()
                    : node.peers().insert(request.unknownSource());
            node.endpoint().sendTagged(buffer, 0, length, peer, 1, 0);
            node.await().succeeded();
        }
    }

    /** Sends until the peer has taken nothing for a while, and prints how many sends have completed. */
    private static void flood(Node node, long peer, MemorySegment message) throws InterruptedException {
        AtomicInteger completed = new AtomicInteger();
        do {
            while (node.endpoint().sendTagged(message, 0, message.byteSize(), peer, 1, 0)) {}
        } while (node.queue().await(_ -> completed.incrementAndGet(), Duration.ofMillis(500)) > 0);
        System.out.println(completed);
    }

    private static void greetAll(Node node, String addresses) throws InterruptedException {
        byte[] message = new byte[1 << 20];
        List<Address> others = Stream.of(addresses.split(" "))
                .map(Address::new)
                .filter(address -> !address.equals(node.endpoint().address()))
                .toList();
        for (Address other : others) {
            long peer = node.peers().insert(other);
            node.receive(message.length, peer, 1, 0, 0);
            node.endpoint().sendTagged(message, 0, message.length, peer, 1, 0);
        }
        for (int i = 0; i < 2 * others.size(); i++) {
            node.await().succeeded();
        }
        System.out.println("done");
    }
}
