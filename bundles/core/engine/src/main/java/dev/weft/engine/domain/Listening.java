package dev.weft.engine.domain;

import dev.weft.api.Address;
import dev.weft.api.ConnectionRequest;
import dev.weft.api.Event;
import dev.weft.api.FabricException;
import dev.weft.api.PassiveEndpoint;
import dev.weft.spi.Caller;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.Listener;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The driver of a passive endpoint: a provider's listener, and the requests that have no answer yet. */
final class Listening implements EndpointDriver {
    /** Past this many, callers are turned away, so that a program that answers none is not flooded. */
    private static final int MOST_UNANSWERED = 1024;

    private final DomainHandle domain;
    private final EventQueueHandle events;
    private final Set<Request> unanswered = new LinkedHashSet<>();
    private final Listener listener;
    private final Handle handle;

    private Listening(DomainHandle domain, Supply.Binding binding, EventQueueHandle events) {
        this.domain = domain;
        this.events = events;
        listener =
                binding.source().listen(domain.offer(), domain.supply().settings(), domain.scheduler(), this::onCall);
        handle = new Handle(domain, binding, this, events);
    }

    static Handle open(DomainHandle domain, Supply.Binding binding, EventQueueHandle events) {
        return new Listening(domain, binding, events).handle;
    }

    @Override
    public Address address() {
        return listener.address();
    }

    @Override
    public boolean isIdle() {
        return true;
    }

    @Override
    public void close(FabricException cause) {
        listener.close();
        List.copyOf(unanswered).forEach(request -> request.take().reject(new byte[0]));
    }

    private void onCall(Caller caller) {
        if (unanswered.size() == MOST_UNANSWERED) {
            caller.reject(new byte[0]);
            return;
        }
        Request request = new Request(domain, handle, caller, unanswered);
        unanswered.add(request);
        events.add(new Event.Requested(handle, request));
    }

    static final class Handle extends DriverSlot implements PassiveEndpoint {
        private Handle(DomainHandle domain, Supply.Binding binding, Listening driver, EventQueueHandle events) {
            super(domain, binding, driver, List.of(events));
        }
    }

    /** Once answered, it refers to nothing of the provider. */
    static final class Request implements ConnectionRequest {
        final DomainHandle domain;
        final Handle listener;

        private final Address peer;
        private final byte[] data;
        private final Set<Request> unanswered;
        private @Nullable Caller caller;

        private Request(DomainHandle domain, Handle listener, Caller caller, Set<Request> unanswered) {
            this.domain = domain;
            this.listener = listener;
            this.caller = caller;
            this.unanswered = unanswered;
            peer = caller.address();
            data = caller.data();
        }

        @Override
        public Address peer() {
            return peer;
        }

        @Override
        public ByteBuffer data() {
            return ConnectionEvents.view(data);
        }

        @Override
        public void reject(byte[] data) {
            byte[] checked = EndpointOpener.connectionData(domain.offer(), data);
            domain.gate().visit(() -> take().reject(checked));
        }

        /** Called inside the gate. */
        Caller take() {
            Caller taken = caller;
            if (taken == null) {
                throw new IllegalStateException("the request has been answered, or its passive endpoint is closed");
            }
            caller = null;
            unanswered.remove(this);
            return taken;
        }
    }
}
