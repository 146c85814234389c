package com.example.unix;

import dev.weft.api.Address;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Inbound;
import dev.weft.engine.Peer;
import dev.weft.spi.Closing;
import dev.weft.spi.Scheduler;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The receiving end of a connection. While the engine has no room for a message, it reads nothing more. */
final class Inlet {
    @Nullable
    Peer peer;

    boolean resumed;

    private final UnixTransport transport;
    private final SocketChannel channel;
    private final Scheduler.Watch watch;
    private final ByteBuffer in = ByteBuffer.allocate(64 << 10).limit(0);
    private @Nullable Inbound message;
    private boolean wantsAcknowledgement;
    private int owed;

    Inlet(UnixTransport transport, SocketChannel channel) throws IOException {
        this.transport = transport;
        this.channel = channel;
        watch = transport.scheduler.watch(channel, SelectionKey.OP_READ, this::read);
    }

    void read() {
        resumed = false;
        try {
            boolean room = deliver();
            for (int count = 1; room && count > 0; room = deliver()) {
                count = channel.read(in.compact());
                in.flip();
                if (count < 0) {
                    throw new IOException("it has closed");
                }
            }
            owed -= owed == 0 ? 0 : channel.write(ByteBuffer.allocate(owed));
            watch.interest((room ? SelectionKey.OP_READ : 0) | (owed > 0 ? SelectionKey.OP_WRITE : 0));
        } catch (IOException e) {
            close(new FabricException(ErrorCode.PEER_UNREACHABLE, "lost " + peer + ": " + e.getMessage()));
        }
    }

    void close(FabricException cause) {
        transport.inlets.remove(this);
        Closing.quietly(channel);
        Optional.ofNullable(message).ifPresent(unfinished -> unfinished.fail(cause));
        message = null;
    }

    /** Passes on all that has been read, and returns false if the engine has refused a message. */
    private boolean deliver() throws IOException {
        if (peer == null && in.remaining() >= Outlet.ADDRESS) {
            String name = new String(in.array(), 0, Outlet.ADDRESS, StandardCharsets.UTF_8);
            peer = transport.sink.peer(new Address(name.replace("\0", "")));
            in.position(Outlet.ADDRESS);
        }
        while (peer != null && (message != null ? in.hasRemaining() : in.remaining() >= Outlet.HEADER)) {
            Inbound target = message != null ? message : begin(peer);
            if (target == null) {
                return false;
            }
            int count = (int) Math.min(in.remaining(), target.remaining());
            target.write(in.array(), in.position(), count);
            in.position(in.position() + count);
            message = target.remaining() > 0 ? target : null;
            if (message == null) {
                owed += wantsAcknowledgement ? 1 : 0;
                target.complete();
            }
        }
        return true;
    }

    private @Nullable Inbound begin(Peer source) throws IOException {
        ByteBuffer header = in.slice();
        int flags = header.getInt() & (Flags.TAGGED | Flags.DATA);
        wantsAcknowledgement = header.getInt() != 0;
        long tag = header.getLong(), data = header.getLong(), length = header.getLong();
        if (length < 0) {
            throw new IOException("it sends a negative length");
        }
        Inbound target = transport.sink.begin(source, flags, tag, data, length);
        in.position(in.position() + (target == null ? 0 : Outlet.HEADER));
        return target;
    }
}
