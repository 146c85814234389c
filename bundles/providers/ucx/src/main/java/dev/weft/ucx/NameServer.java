package dev.weft.ucx;

import dev.weft.spi.Closing;
import dev.weft.spi.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The table of one host address, from services to workers. The endpoint that gets the port first keeps it for all. */
final class NameServer implements Closeable {
    private static final Pattern GET = Pattern.compile(NameWire.GET + "(\\d{1,5})");
    private static final Pattern PUT = Pattern.compile(NameWire.PUT + "(\\d{1,5}) (\\S+)");
    private static final int FIRST_FREE_SERVICE = 1 << 15;
    private static final int SERVICES = 1 << 16;
    private static final int MOST_CONNECTIONS = 8192;
    private static final int PAUSE_NANOS = 10_000_000;

    private final ServerSocket listener;
    private final Map<Integer, String> workers = new ConcurrentHashMap<>();
    private final Set<Socket> connections = ConcurrentHashMap.newKeySet();
    private final Thread acceptor;

    private NameServer(ServerSocket listener) {
        this.listener = listener;
        acceptor = NameWire.start(this::acceptAll);
    }

    /** Returns null if the port cannot be had, as when another endpoint serves there. */
    static @Nullable NameServer tryToStart(InetSocketAddress address) {
        try {
            return new NameServer(new ServerSocket(address.getPort(), MOST_CONNECTIONS, address.getAddress()));
        } catch (IOException _) {
            return null;
        }
    }

    @Override
    public void close() {
        Closing.quietly(listener);
        Threads.awaitEnd(acceptor);
        connections.forEach(Closing::quietly);
    }

    private void acceptAll() {
        while (!listener.isClosed()) {
            try {
                Socket client = listener.accept();
                if (connections.size() < MOST_CONNECTIONS) {
                    connections.add(client);
                    NameWire.start(() -> serve(client));
                } else {
                    client.close();
                }
            } catch (IOException _) {
                LockSupport.parkNanos(listener.isClosed() ? 0 : PAUSE_NANOS); // for want of descriptors
            }
        }
    }

    private void serve(Socket client) {
        try (client) {
            String request = NameWire.read(client);
            Matcher get = GET.matcher(request);
            Matcher put = PUT.matcher(request);
            if (get.matches()) {
                String worker = workers.get(Integer.valueOf(get.group(1)));
                NameWire.write(client, worker == null ? NameWire.UNKNOWN : NameWire.OK + worker);
            } else if (put.matches() && client.getInetAddress().equals(client.getLocalAddress())) {
                keep(client, Integer.parseInt(put.group(1)), put.group(2));
            }
        } catch (IOException _) {
            // The client has gone, or is none.
        } finally {
            connections.remove(client);
        }
    }

    private void keep(Socket client, int wanted, String worker) throws IOException {
        int service = wanted;
        while (service == 0 || workers.putIfAbsent(service, worker) != null) {
            if (wanted != 0) {
                NameWire.write(client, NameWire.TAKEN);
                return;
            }
            // At random, so that a new server is unlikely to give away what an endpoint is about to claim again.
            service = ThreadLocalRandom.current().nextInt(FIRST_FREE_SERVICE, SERVICES);
        }
        try {
            NameWire.write(client, NameWire.OK + service);
            NameWire.awaitEnd(client);
        } finally {
            workers.remove(service);
        }
    }
}
