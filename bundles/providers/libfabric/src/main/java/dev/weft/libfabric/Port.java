package dev.weft.libfabric;

import dev.weft.api.Address;
import dev.weft.libfabric.Abi.FiCqAttr;
import dev.weft.libfabric.Abi.FiOpsDomain;
import dev.weft.libfabric.Abi.FiOpsEp;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An endpoint of the library with its queue and address vector, and all the memory that it may touch. */
final class Port {
    /** Ports that the library would not close, or that must never be. Their memory stays as long as this class. */
    private static final List<Port> ABANDONED = new CopyOnWriteArrayList<>();

    final NativeDomain domain;
    final Library library;
    final Info info;
    final long transmitter;
    final long receiver;
    final Staging staging;
    final Works works = new Works(this);

    /** Those that the provider binds to this endpoint. */
    final List<NativeRegion> regions = new ArrayList<>();

    /** Null unless it is a pair of contexts. */
    final @Nullable Scalable scalable;

    long queue;
    long events;

    @Nullable
    NativeVector vector;

    private Port(NativeDomain domain, long transmitter, long receiver, @Nullable Scalable scalable) {
        this.domain = domain;
        this.scalable = scalable;
        this.transmitter = transmitter;
        this.receiver = receiver;
        library = domain.library;
        info = domain.info;
        staging = new Staging(domain, receiver);
        domain.retain();
    }

    static Port open(NativeDomain domain) {
        Port port = open(domain, domain.description);
        Neighbours.welcome(port);
        return port;
    }

    /** Opens and enables the endpoint of an {@code fi_info}. shm takes signals here. */
    static Port open(NativeDomain domain, long description) {
        Port port = domain.library.guarded(() -> {
            long endpoint = domain.openInDomain("fi_endpoint", FiOpsDomain.ENDPOINT, description);
            return new Port(domain, endpoint, endpoint, null).start();
        });
        domain.ports.add(port);
        return port;
    }

    static Port ofContexts(NativeDomain domain, Scalable scalable, int index) {
        long transmitter = scalable.openContext("fi_tx_context", FiOpsEp.TX_CTX, index);
        long receiver;
        try {
            receiver = scalable.openContext("fi_rx_context", FiOpsEp.RX_CTX, index);
        } catch (RuntimeException e) {
            domain.library.close(transmitter);
            throw e;
        }
        return new Port(domain, transmitter, receiver, scalable).start();
    }

    /** Whether the library, or a peer through it, may touch an operation's memory even after the close. */
    boolean outlivesItsClose() {
        return scalable != null || info.sharesMemory();
    }

    Address address() {
        return domain.nameOf(scalable == null ? receiver : scalable.handle);
    }

    /** The library is not polled for this port again. */
    void close() {
        domain.ports.remove(this);
        List.copyOf(regions).forEach(NativeRegion::close);
        if (scalable == null) {
            Neighbours.destroyWhenSafe(this);
        } else {
            scalable.contextClosed();
        }
    }

    void abandon() {
        ABANDONED.add(this);
    }

    void destroy() {
        try {
            closeObjects();
        } finally {
            Reference.reachabilityFence(this); // and so the contexts and buffers that the library has
        }
    }

    private void closeObjects() {
        // A region that is bound to an endpoint keeps that from closing. Any other must outlast its operations.
        boolean bound = info.needs(Fi.MR_ENDPOINT);
        if (bound) {
            unregister();
        }
        if (!library.close(transmitter) || (receiver != transmitter && !library.close(receiver))) {
            abandon();
            return;
        }
        if (!bound) {
            unregister();
        }
        staging.free(works.all()
                .filter(work -> info.sharesMemory() && work.state != Work.State.IDLE)
                .flatMap(Work::chunk)
                .collect(Collectors.toSet()));
        if (vector != null && scalable == null) {
            vector.release();
        }
        library.close(queue);
        library.close(events);
        domain.release();
    }

    private Port start() {
        try {
            attach();
            return this;
        } catch (RuntimeException e) {
            destroy();
            throw e;
        }
    }

    private void attach() {
        try (Scratch scratch = new Scratch()) {
            long attributes = scratch.structure();
            Raw.set(attributes + FiCqAttr.SIZE, (long) info.transmits() + info.receives());
            Raw.setInt(attributes + FiCqAttr.FORMAT, Fi.CQ_FORMAT_TAGGED);
            queue = domain.openInDomain("fi_cq_open", FiOpsDomain.CQ_OPEN, attributes);
        }
        if (scalable != null) {
            vector = scalable.vector;
        } else if (info.type() == Fi.EP_MSG) {
            events = Events.open(domain);
            library.bind(receiver, events, 0);
        } else {
            vector = new NativeVector(domain);
            library.bind(receiver, vector.handle, 0);
        }
        if (transmitter == receiver) {
            library.bind(receiver, queue, Fi.SEND | Fi.RECV);
        } else {
            library.bind(transmitter, queue, Fi.SEND);
            library.bind(receiver, queue, Fi.RECV);
            library.enable(transmitter);
        }
        library.enable(receiver);
    }

    private void unregister() {
        works.all().forEach(Work::unregister);
        staging.unregister();
    }
}
