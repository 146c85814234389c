package com.example.unix;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Outbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Route;
import dev.weft.engine.Slab;
import dev.weft.spi.Closing;
import dev.weft.spi.Scheduler;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The sending end of a connection. The stream starts with the sender's address. Each message is its flags, whether it
 * wants an acknowledgement, its tag, data and length, and its bytes. An acknowledgement is one byte back.
 */
final class Outlet implements Route {
    static final int ADDRESS = 128;
    static final int HEADER = 32;

    final Peer peer;

    @Nullable
    FabricException failure;

    private final Scheduler scheduler;
    private final ByteBuffer out = ByteBuffer.allocateDirect(64 << 10);
    private final Slab memory = new Slab(MemorySegment.ofBuffer(out));
    private final ArrayDeque<Outbound> waiting = new ArrayDeque<>();
    private final ArrayDeque<Outbound> unacknowledged = new ArrayDeque<>();
    private @Nullable SocketChannel channel;
    private Scheduler.@Nullable Watch watch;
    private boolean begun;

    Outlet(UnixTransport transport, Peer peer) {
        this.peer = peer;
        scheduler = transport.scheduler;
        out.put(transport.address().text().getBytes(StandardCharsets.UTF_8))
                .position(0)
                .limit(ADDRESS);
        try {
            channel = SocketChannel.open(StandardProtocolFamily.UNIX);
            channel.configureBlocking(false);
            channel.connect(UnixDomainSocketAddress.of(peer.toString().substring(UnixProvider.SCHEME.length())));
            watch = scheduler.watch(channel, SelectionKey.OP_READ, this::serve);
        } catch (IOException e) {
            fail(e);
        }
    }

    @Override
    public void send(Outbound message) {
        waiting.add(message);
        serve();
    }

    void close(FabricException cause) {
        Closing.quietly(channel);
        unacknowledged.forEach(message -> message.fail(cause));
        waiting.forEach(message -> message.fail(cause));
    }

    private void serve() {
        try {
            if (failure == null && channel != null && watch != null) {
                readAcknowledgements(channel);
                write(channel);
                watch.interest(SelectionKey.OP_READ | (out.hasRemaining() ? SelectionKey.OP_WRITE : 0));
            }
        } catch (IOException e) {
            fail(e);
        } catch (FabricException badBuffer) {
            waiting.removeFirst().fail(badBuffer);
            fail(new IOException("a message was broken off"));
        }
    }

    private void readAcknowledgements(SocketChannel channel) throws IOException {
        for (int count; (count = channel.read(ByteBuffer.allocate(1024))) != 0; ) {
            if (count < 0 || count > unacknowledged.size()) {
                throw new IOException("it has closed");
            }
            IntStream.range(0, count).forEach(_ -> unacknowledged.removeFirst().complete());
        }
    }

    private void write(SocketChannel channel) throws IOException {
        while (channel.write(out) >= 0 && !out.hasRemaining() && !waiting.isEmpty()) {
            Outbound message = waiting.getFirst();
            if (begun && message.remaining() == 0) {
                begun = false;
                waiting.removeFirst();
                if (message.needsAcknowledgement()) {
                    unacknowledged.add(message);
                } else {
                    message.complete();
                }
                continue;
            }
            out.clear();
            if (!begun) {
                begun = true;
                out.putInt(message.flags()).putInt(message.needsAcknowledgement() ? 1 : 0);
                out.putLong(message.tag()).putLong(message.data()).putLong(message.length());
            }
            int count = (int) Math.min(out.remaining(), message.remaining());
            message.read(memory, out.position(), count);
            out.position(out.position() + count).flip();
        }
    }

    private void fail(IOException cause) {
        failure = new FabricException(ErrorCode.PEER_UNREACHABLE, "cannot reach " + peer + ": " + cause.getMessage());
        scheduler.requestProgress();
    }
}
