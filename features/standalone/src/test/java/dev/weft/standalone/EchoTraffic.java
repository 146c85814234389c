package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.messenger.Messenger;
import dev.weft.messenger.Peer;
import java.util.Arrays;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

/** Numbered messages of many sizes to the example's echo bundle, each checked as it comes back. */
final class EchoTraffic implements AutoCloseable {
    static final String SECRET = "the secret of the echo tests";

    private static final int UNDER_WAY = 8;

    private final Messenger messenger =
            Messenger.builder().host("127.0.0.1").secret(SECRET).open(Platform.registry());
    private final AtomicInteger echoed = new AtomicInteger();
    private final FutureTask<Void> running;
    private volatile boolean ending;

    EchoTraffic(int port) {
        running = new FutureTask<>(() -> run(messenger.peer("127.0.0.1:" + port)));
        Thread.ofPlatform().daemon().start(running);
    }

    private static byte[] message(int number) {
        return MessengerIT.bytes(number % 16 == 0 ? 200_000 : number % 5000, number);
    }

    /** Waits until more has come back, and the server is reached through this provider. */
    void awaitFlowOver(String provider) throws Exception {
        Instance.await(() -> running.isDone()
                || Platform.weft().monitor().endpoints().stream()
                        .filter(endpoint -> endpoint.address().toString().equals(messenger.toString()))
                        .flatMap(endpoint -> endpoint.paths().stream())
                        .anyMatch(path -> provider.equals(path.provider())));
        int before = echoed.get();
        Instance.await(() -> running.isDone() || echoed.get() > before + 100);
        if (running.isDone()) {
            running.get();
        }
    }

    private Void run(Peer server) throws Exception {
        for (int sent = 0; !ending || echoed.get() < sent; Thread.sleep(1)) {
            for (; !ending && sent < echoed.get() + UNDER_WAY; sent++) {
                server.send(7, message(sent), MessengerIT.LONG);
            }
            assertThat(Arrays.mismatch(server.receive(7, MessengerIT.LONG).bytes(), message(echoed.getAndIncrement())))
                    .isEqualTo(-1);
        }
        return null;
    }

    @Override
    public void close() {
        ending = true;
        try (messenger) {
            assertThat(running).succeedsWithin(MessengerIT.LONG);
        }
    }
}
