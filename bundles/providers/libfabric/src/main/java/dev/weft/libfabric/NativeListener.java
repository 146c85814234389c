package dev.weft.libfabric;

import dev.weft.api.Address;
import dev.weft.libfabric.Abi.FiInfo;
import dev.weft.libfabric.Abi.FiOpsCm;
import dev.weft.libfabric.Abi.FiOpsFabric;
import dev.weft.libfabric.Abi.FidPep;
import dev.weft.spi.Activity;
import dev.weft.spi.Caller;
import dev.weft.spi.ConnectionObserver;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.Listener;
import dev.weft.spi.Scheduler;
import java.util.function.Consumer;

/** A passive endpoint of the library. It lasts until its callers are answered, since the answers go through it. */
final class NativeListener implements Listener, Activity {
    /** Reading events costs a system call, which most polls are spared. */
    private static final int POLLS = 32;

    private final NativeDomain domain;
    private final Library library;
    private final Scheduler scheduler;
    private final Consumer<Caller> onCall;
    private final Dozing dozing;
    private final long queue;
    private final Events events;
    private final Address address;
    private long passive;
    private int polls;
    private int unanswered;
    private boolean closed;

    NativeListener(NativeDomain domain, Scheduler scheduler, Consumer<Caller> onCall) {
        this.domain = domain;
        this.scheduler = scheduler;
        this.onCall = onCall;
        library = domain.library;
        dozing = new Dozing(scheduler);
        queue = Events.open(domain);
        events = new Events(queue);
        domain.retain();
        try {
            passive = domain.openInFabric("fi_passive_ep", FiOpsFabric.PASSIVE_EP, domain.description);
            library.bind(passive, queue, 0);
            library.check(Raw.call(Raw.method(passive, FidPep.CM, FiOpsCm.LISTEN), passive, 0, 0), "fi_listen");
            address = domain.nameOf(passive);
        } catch (RuntimeException e) {
            destroy();
            throw e;
        }
        scheduler.attach(this);
    }

    @Override
    public Address address() {
        return address;
    }

    @Override
    public int progress() {
        return ++polls % POLLS == 0 ? readEvents() : 0;
    }

    @Override
    public boolean prepareToSleep() {
        dozing.setAlarm();
        return readEvents() == 0;
    }

    @Override
    public void tick() {
        readEvents();
    }

    @Override
    public void close() {
        scheduler.detach(this);
        closed = true;
        if (unanswered == 0) {
            destroy();
        }
    }

    private int readEvents() {
        int count = 0;
        for (int event; !closed && (event = events.read()) != Events.NONE; count++) {
            if (event == Fi.CONNREQ) {
                dozing.worked();
                unanswered++;
                onCall.accept(new Call(events.info(), events.data()));
            }
        }
        return count;
    }

    private void destroy() {
        library.close(passive);
        library.close(queue);
        domain.release();
    }

    private final class Call implements Caller {
        private final long description;
        private final byte[] data;
        private final Address origin;

        Call(long description, byte[] data) {
            this.description = description;
            this.data = data;
            byte[] name =
                    Raw.bytes(Raw.get(description + FiInfo.DEST_ADDR), Raw.get(description + FiInfo.DEST_ADDRLEN));
            origin = name.length == 0 ? new Address("fi_addr://00") : Names.decode(domain.info.format(), name);
        }

        @Override
        public Address address() {
            return origin;
        }

        @Override
        public byte[] data() {
            return data;
        }

        @Override
        public EndpointDriver accept(EndpointContext context, byte[] answer, ConnectionObserver observer) {
            try {
                return Connection.accept(Port.open(domain, description), context, answer, observer);
            } finally {
                answered();
            }
        }

        @Override
        public void reject(byte[] answer) {
            try (Scratch scratch = new Scratch()) {
                long handle = Raw.get(description + FiInfo.HANDLE);
                Raw.call(
                        Raw.method(passive, FidPep.CM, FiOpsCm.REJECT),
                        passive,
                        handle,
                        scratch.padded(answer),
                        answer.length,
                        0,
                        0);
            } finally {
                answered();
            }
        }

        private void answered() {
            library.free(description);
            if (--unanswered == 0 && closed) {
                destroy();
            }
        }
    }
}
