package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.embed.Weft;
import dev.weft.messenger.Message;
import dev.weft.messenger.Messenger;
import dev.weft.messenger.Peer;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class MessengerIT {
    static final Duration LONG = Duration.ofSeconds(60);
    private static final Duration SHORT = Duration.ofMillis(30);
    private static final String SECRET = "a secret of enough bytes";

    @AutoClose
    final Messenger client = builder().open(Platform.registry());

    @AutoClose
    final Messenger server = builder().largestMessage(4 << 20).open(Platform.registry());

    private final Peer toServer = client.peer(server.address());

    private static Messenger.Builder builder() {
        return Messenger.builder().host("127.0.0.1");
    }

    static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            return free.getLocalPort();
        }
    }

    static byte[] bytes(int size, long seed) {
        byte[] bytes = new byte[size];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    private static byte[] number(int value) {
        return ByteBuffer.allocate(4).putInt(value).array();
    }

    private static int numberIn(Message message) {
        return ByteBuffer.wrap(message.bytes()).getInt();
    }

    private static void assertFails(ErrorCode code, String text, ThrowingCallable call) {
        assertThatThrownBy(call).hasMessageContaining(text).hasFieldOrPropertyWithValue("code", code);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 4096, 4097, 32_768, 32_769, 3_000_001})
    void everyKindOfBufferCarriesEverySizeThereAndBack(int size) throws Exception {
        byte[] data = bytes(size, size);
        toServer.send(1, data, LONG);
        Message request = server.receive(Messenger.ANY_TAG, LONG);
        assertThat(List.of(request.tag(), request.sender().address())).containsExactly(1L, client.toString());

        ByteBuffer direct = ByteBuffer.allocateDirect(size + 3).position(3);
        request.sender()
                .send(2, ByteBuffer.allocate(size + 5).position(5).slice().put(0, request.bytes()), LONG);
        assertThat(toServer.receive(2, direct, LONG).length()).isEqualTo(size);

        MemorySegment segment = Arena.ofAuto().allocate(size);
        CompletableFuture<Message> filled = server.receiveAsync(3, segment);
        toServer.sendAsync(3, direct).get();
        assertThat(filled.get().sender()).isSameAs(request.sender());

        byte[] back = new byte[size];
        try (Arena confined = Arena.ofConfined()) {
            request.sender().send(4, confined.allocate(size).copyFrom(segment), LONG);
        }
        client.receive(4, back, LONG);
        assertThat(Arrays.mismatch(back, data)).isEqualTo(-1);
        assertThat(direct.position()).isEqualTo(3);
    }

    @Test
    void serverOnAFixedPortAdmitsOnlyThoseWithItsSecret() throws Exception {
        int port = freePort();
        try (Messenger fixed = builder().port(port).secret(SECRET).open(Platform.registry());
                Messenger friend = builder().secret("\uFEFF" + SECRET + "\r\n").open(Platform.registry())) {
            friend.peer(" localhost:" + port + "\n").send(1, number(7), LONG);
            Message request = fixed.receive(1, LONG);
            request.sender().send(2, request.bytes(), LONG);

            assertThat(numberIn(friend.peer("127.0.0.1:" + port).receive(2, LONG)))
                    .isEqualTo(7);
            assertThat(fixed.address()).isEqualTo("fi_link://127.0.0.1:" + port);
            assertFails(
                    ErrorCode.ACCESS,
                    "secret",
                    () -> client.peer(fixed.address()).send(1, number(8), LONG));
        }
    }

    @Test
    void badInputIsRefusedWithItsCause() throws Exception {
        assertThatThrownBy(() -> toServer.send(-1, new byte[1], LONG)).hasMessage("the tag -1 is negative");
        assertThatThrownBy(() -> client.receiveAsync(-2)).hasMessage("the tag -2 is negative");
        assertThatThrownBy(() -> client.peer("nowhere")).hasMessageContaining("is no link address");
        assertThatThrownBy(() -> builder().secret("short").open(Platform.registry()))
                .hasMessageContaining("16 bytes");
        assertThatThrownBy(() -> client.receive(1, ByteBuffer.allocate(1).asReadOnlyBuffer(), LONG))
                .hasMessageContaining("read-only");

        toServer.send(1, new byte[(4 << 20) + 1], LONG);
        assertFails(ErrorCode.TRUNCATED, "4194305 bytes with tag 1", () -> server.receive(1, LONG));
        toServer.send(1, new byte[9], LONG);
        assertFails(ErrorCode.TRUNCATED, "longer than its buffer, 8", () -> server.receive(1, new byte[8], LONG));
    }

    @Test
    void receivesThatKeepGivingUpLoseNothingAndKeepTheOrder() throws Exception {
        int count = 3000;
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Future<?> sending = threads.submit(() -> {
                for (int i = 0; i < count; i++) {
                    toServer.send(1, Arrays.copyOf(number(i), i % 50 == 0 ? 100_000 : 4), LONG);
                    LockSupport.parkNanos(20_000);
                }
                return null;
            });
            Random random = new Random(1);
            for (int next = 0; next < count; ) {
                try {
                    assertThat(numberIn(receiveImpatiently(random))).isEqualTo(next++);
                } catch (TimeoutException | CancellationException _) {
                    // The next try gets the message.
                }
            }
            sending.get();
        }
    }

    private Message receiveImpatiently(Random random) throws Exception {
        if (random.nextBoolean()) {
            return server.receive(1, Duration.ofNanos(random.nextInt(40_000)));
        }
        CompletableFuture<Message> future = server.receiveAsync(1);
        LockSupport.parkNanos(random.nextInt(2));
        future.cancel(false);
        return future.get();
    }

    @Test
    void thousandsOfVirtualThreadsWaitAndAnInterruptEndsOnlyItsOwnCall() throws Exception {
        int count = 5000;
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            CountDownLatch started = new CountDownLatch(count);
            CountDownLatch ended = new CountDownLatch(count / 2);
            List<Future<Message>> waiting = IntStream.range(0, count)
                    .mapToObj(tag -> threads.submit(() -> {
                        started.countDown();
                        try {
                            return server.receive(tag, LONG);
                        } finally {
                            ended.countDown();
                        }
                    }))
                    .toList();
            started.await();
            IntStream.range(0, count / 2).forEach(i -> waiting.get(2 * i).cancel(true));
            ended.await();

            for (int tag = 0; tag < count; tag++) {
                toServer.send(tag, number(tag), LONG);
            }
            for (int tag = 0; tag < count; tag++) {
                assertThat(numberIn(
                                tag % 2 == 0
                                        ? server.receive(tag, LONG)
                                        : waiting.get(tag).get()))
                        .isEqualTo(tag);
            }
        }
    }

    @Test
    void timeoutOfAFutureWithdrawsItsReceiveAndWhatDependsOnOneMayCallTheMessenger() throws Exception {
        assertThatThrownBy(server.receiveAsync(1).orTimeout(10, TimeUnit.MILLISECONDS)::get)
                .hasCauseInstanceOf(TimeoutException.class);
        CompletableFuture<Integer> sum = server.receiveAsync(1).thenApply(first -> {
            try {
                return numberIn(first) + numberIn(server.receive(2, LONG));
            } catch (InterruptedException | TimeoutException e) {
                throw new AssertionError(e);
            }
        });
        toServer.send(1, number(40), LONG);
        toServer.send(2, number(2), LONG);

        assertThat(sum.get()).isEqualTo(42);
    }

    @ParameterizedTest
    @ValueSource(ints = {1000, 1 << 20})
    void senderWaitsForASlowReceiverAndASendThatTimesOutHasSentNothing(int size) throws Exception {
        toServer.flush(LONG);
        byte[] reused = new byte[size];
        int sent = 0;
        try {
            for (; ; sent++) {
                toServer.send(1, ByteBuffer.wrap(reused).putInt(0, sent), Duration.ofMillis(300));
            }
        } catch (TimeoutException e) {
            assertThat(e).hasMessageContaining("has not taken earlier messages");
        }
        assertThat(toServer.sendAsync(1, number(-1))).isNotCompletedExceptionally();

        assertThat((long) sent * size).isBetween(2L << 20, 8L << 20);
        for (int i = 0; i <= sent; i++) {
            assertThat(numberIn(server.receive(1, LONG))).isEqualTo(i < sent ? i : -1);
        }
        toServer.flush(LONG);
        assertThatThrownBy(() -> server.receive(1, SHORT)).hasMessage("no message with tag 1 came within 30 ms");
    }

    @Test
    void messageOfAStoppedSenderGoesToALaterReceive() throws Exception {
        try (Child sender = new Child(Child.java(Sender.class, List.of(), server.address()))) {
            server.receive(2, LONG);
            String pid = Long.toString(sender.handle().pid());
            Command.run(new ProcessBuilder("kill", "-STOP", pid));
            assertThatThrownBy(() -> server.receive(1, SHORT)).isInstanceOf(TimeoutException.class);

            CompletableFuture<Message> later = server.receiveAsync(1);
            Command.run(new ProcessBuilder("kill", "-CONT", pid));

            assertThat(later.get().bytes()).isEqualTo(bytes(1 << 20, 1));
            assertThat(sender.finish()).isEqualTo(new Child.Exit(List.of(), 0));
        }
    }

    static final class Sender {
        private Sender() {}

        public static void main(String[] address) throws Exception {
            try (Messenger messenger = builder().open()) {
                messenger.peer(address[0]).send(1, bytes(1 << 20, 1), LONG);
                messenger.peer(address[0]).send(2, new byte[0], LONG);
                System.in.read();
            }
        }
    }

    static final class Server {
        private Server() {}

        public static void main(String[] port) throws Exception {
            try (Messenger messenger =
                    builder().port(Integer.parseInt(port[0])).secret(SECRET).open()) {
                System.out.println(messenger.address());
                System.out.println(numberIn(messenger.receive(1, LONG)));
                System.in.read();
            }
        }
    }

    @Test
    void shortMessageThatARestartedServerNeverGotIsReportedOnce() throws Exception {
        int port = freePort();
        try (Messenger friend = builder().secret(SECRET).open(Platform.registry());
                Warnings warnings = new Warnings()) {
            Peer peer = friend.peer("127.0.0.1:" + port);
            try (Child first = new Child(Child.java(Server.class, List.of(), port))) {
                first.readLine();
                peer.send(1, number(1), LONG);
                peer.flush(LONG);
                Command.run(new ProcessBuilder(
                        "kill", "-STOP", Long.toString(first.handle().pid())));
                peer.send(1, number(2), LONG);
            }
            try (Child second = new Child(Child.java(Server.class, List.of(), port))) {
                second.readLine();
                assertThat(warnings.next()).contains("a message may have been lost");

                assertFails(ErrorCode.PEER_UNREACHABLE, "an earlier message", () -> peer.send(1, number(3), LONG));
                peer.send(1, number(4), LONG);
                peer.flush(LONG);
                assertThat(second.readLine()).isEqualTo("4");
            }
        }
    }

    @Test
    void weftClosesWholeOnAnInterruptedThread() {
        Weft weft = Weft.start();
        Messenger leftOpen = builder().open(weft.registry());
        Peer self = leftOpen.peer(leftOpen.address());
        Thread.currentThread().interrupt();
        weft.close();

        assertThat(Thread.interrupted()).isTrue();
        assertThatThrownBy(() -> self.send(1, new byte[1], LONG))
                .isInstanceOfAny(IllegalStateException.class, FabricException.class);
    }

    @Test
    void closingEndsWhatWaitsAndAPeerHearsOfALostMessageOnce() throws Exception {
        CompletableFuture<Message> waiting = server.receiveAsync(9);
        toServer.send(1, new byte[100_000], LONG);
        toServer.send(2, new byte[0], LONG);
        server.receive(2, LONG);
        server.close();

        assertThatThrownBy(waiting::get).cause().hasFieldOrPropertyWithValue("code", ErrorCode.CANCELLED);
        assertThatThrownBy(() -> server.receive(1, LONG)).hasMessage("the messenger is closed");
        try (Warnings _ = new Warnings()) {
            assertFails(ErrorCode.PEER_UNREACHABLE, "an earlier message to", () -> toServer.flush(LONG));
        }
        assertThatThrownBy(() -> toServer.send(1, new byte[1], LONG))
                .hasFieldOrPropertyWithValue("code", ErrorCode.PEER_UNREACHABLE)
                .hasMessageNotContaining("earlier");
    }

    @Test
    void closeSaysSoIfAMessageWasNeverTaken() throws Exception {
        toServer.send(1, new byte[100_000], LONG);

        assertFails(ErrorCode.TIMED_OUT, "may be lost: " + server + " has not taken", client::close);
    }

    @Test
    void peerThatTheProgramHasDroppedIsForgottenAndCanStillBeAnswered() throws Exception {
        for (int round = 0; round < 3; round++) {
            toServer.send(1, number(round), LONG);
            WeakReference<Peer> sender =
                    new WeakReference<>(server.receive(1, LONG).sender());
            Optional.ofNullable(sender.get())
                    .ifPresent(peer -> peer.sendAsync(3, number(0)).join());
            Instance.await(() -> {
                LockSupport.parkNanos(200_000_000); // it is kept until it has confirmed
                System.gc();
                return sender.refersTo(null);
            });
            assertThatThrownBy(() -> server.receive(1, SHORT)).isInstanceOf(TimeoutException.class);
        }
        toServer.send(1, number(5), LONG);
        server.receive(1, LONG).sender().send(2, number(6), LONG);

        assertThat(numberIn(toServer.receive(2, LONG))).isEqualTo(6);
    }
}
