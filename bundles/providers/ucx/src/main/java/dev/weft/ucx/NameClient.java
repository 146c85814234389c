package dev.weft.ucx;

import dev.weft.api.Address;
import dev.weft.engine.net.SocketAddresses;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Asks a host's name server for the worker behind a service. */
final class NameClient {
    /** While a server changes hands, it is away or knows too little for a moment. */
    static final Duration HANDOVER = Duration.ofMillis(500);

    static final Duration PAUSE = Duration.ofMillis(20);

    private NameClient() {}

    static Future<Address> lookUp(InetSocketAddress name, int port) {
        var lookup = new FutureTask<>(() -> insist(new InetSocketAddress(name.getAddress(), port), name.getPort()));
        NameWire.start(lookup);
        return lookup;
    }

    private static Address insist(InetSocketAddress server, int service) throws IOException, InterruptedException {
        for (long start = System.nanoTime(); ; Thread.sleep(PAUSE)) {
            try {
                return ask(server, service);
            } catch (IOException e) {
                if (System.nanoTime() - start > HANDOVER.toNanos()) {
                    throw new IOException(
                            "the name server at " + SocketAddresses.format(server) + " failed: " + e.getMessage(), e);
                }
            }
        }
    }

    private static Address ask(InetSocketAddress server, int service) throws IOException {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            String answer = NameWire.ask(socket, server, NameWire.GET + service);
            if (answer.equals(NameWire.UNKNOWN)) {
                throw new IOException("no endpoint has the service " + service);
            } else if (!answer.startsWith(NameWire.OK)) {
                throw NameWire.foreign();
            }
            Address worker = new Address(answer.substring(NameWire.OK.length()));
            UcxAddresses.bytesOf(worker);
            return worker;
        } catch (IllegalArgumentException _) {
            throw NameWire.foreign();
        }
    }
}
