package dev.weft.benchmarks;

import dev.weft.messenger.Message;
import dev.weft.messenger.Messenger;
import dev.weft.messenger.Peer;
import java.time.Duration;

/** Blocking calls on one thread, with the messenger's defaults. */
record MessengerContender(boolean tcpOnly) implements RequestReply.Contender {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final long REQUEST = 1;
    private static final long REPLY = 2;

    @Override
    public void serve() throws Exception {
        try (Messenger messenger = open()) {
            System.out.println(messenger.address());
            while (true) {
                Message request = messenger.receive(REQUEST, PATIENCE);
                request.sender().send(REPLY, request.bytes(), PATIENCE);
            }
        }
    }

    @Override
    public double ask(String address, int size, int window) throws Exception {
        try (Messenger messenger = open()) {
            Peer server = messenger.peer(address);
            RequestReply.Tally tally = new RequestReply.Tally();
            for (int i = 0; i < window; i++) {
                server.send(REQUEST, new byte[size], PATIENCE);
            }
            while (tally.count()) {
                server.send(REQUEST, messenger.receive(REPLY, PATIENCE).bytes(), PATIENCE);
            }
            for (int i = 0; i < window; i++) {
                messenger.receive(REPLY, PATIENCE);
            }
            return tally.rate;
        }
    }

    private Messenger open() {
        Messenger.Builder builder = Messenger.builder().host("127.0.0.1");
        return (tcpOnly ? builder.paths("tcp") : builder).open();
    }
}
