package dev.weft.standalone;

import dev.weft.api.Address;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointType;
import dev.weft.conformance.Node;
import java.io.IOException;
import java.util.List;

/** A {@link ServerMain} that a test has started. */
final class Server implements AutoCloseable {
    final Child process;
    private String[] greeting;

    /** Returns at once, so that several can start side by side. */
    Server(List<String> jvmOptions, Object... arguments) throws IOException {
        process = new Child(Child.java(ServerMain.class, jvmOptions, arguments));
    }

    Server(Setup setup) throws IOException {
        this(List.of(), setup);
    }

    Address address() throws IOException {
        return new Address(greeting()[0]);
    }

    /** Of {@link ServerMain#REGION_SIZE} bytes of native memory. */
    long key() throws IOException {
        return Long.parseLong(greeting()[1]);
    }

    long keyOfDomainMemory() throws IOException {
        return Long.parseLong(greeting()[2]);
    }

    /** Connects the node if it is of that kind, and returns this server's number there. */
    long peerOf(Node node) throws IOException {
        if (node.domain().offer().endpointType() != EndpointType.CONNECTED) {
            return node.peers().insert(address());
        }
        node.connect(address(), new byte[0]);
        return Endpoint.CONNECTED_PEER;
    }

    String ask(String command) throws IOException {
        greeting();
        process.writeLine(command);
        return process.readLine();
    }

    @Override
    public void close() {
        process.close();
    }

    private String[] greeting() throws IOException {
        while (greeting == null) {
            String line = process.readLine();
            greeting = line.matches("\\S+://\\S+ \\S+ \\S+") ? line.split(" ", -1) : null; // or else it is the log
        }
        return greeting;
    }
}
