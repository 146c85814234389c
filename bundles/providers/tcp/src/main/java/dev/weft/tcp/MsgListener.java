package dev.weft.tcp;

import dev.weft.api.Address;
import dev.weft.engine.Engine;
import dev.weft.engine.net.SocketAddresses;
import dev.weft.spi.Caller;
import dev.weft.spi.ConnectionObserver;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.Listener;
import dev.weft.spi.Scheduler;
import dev.weft.spi.Settings;
import java.net.InetSocketAddress;
import java.util.function.Consumer;

/** A passive endpoint, which hands each request to the program or layer that answers it. */
final class MsgListener implements Listener, Poller.Member {
    private final Reception reception;
    private final Poller poller;

    MsgListener(InetSocketAddress local, Settings settings, Scheduler scheduler, Consumer<Caller> onCall) {
        reception = Reception.open(
                local,
                settings,
                scheduler,
                (handshake, origin, request) -> onCall.accept(new Call(handshake, origin, request)));
        poller = Poller.join(scheduler, this);
    }

    @Override
    public Address address() {
        return SocketAddresses.format(reception.address());
    }

    @Override
    public void tick() {
        reception.tick();
    }

    @Override
    public void close() {
        poller.leave(this);
        reception.close();
    }

    private final class Call implements Caller {
        private final Handshake handshake;
        private final InetSocketAddress origin;
        private final Greeting request;

        Call(Handshake handshake, InetSocketAddress origin, Greeting request) {
            this.handshake = handshake;
            this.origin = origin;
            this.request = request;
        }

        @Override
        public Address address() {
            return SocketAddresses.format(origin);
        }

        @Override
        public byte[] data() {
            return request.data;
        }

        @Override
        public EndpointDriver accept(EndpointContext context, byte[] data, ConnectionObserver observer) {
            return new Engine(
                    context,
                    sink -> new MsgTransport(reception.address(), context, sink, observer)
                            .accept(handshake, request.order, data));
        }

        @Override
        public void reject(byte[] data) {
            handshake.reject(new Greeting(Greeting.Type.REJECT, data));
        }
    }
}
