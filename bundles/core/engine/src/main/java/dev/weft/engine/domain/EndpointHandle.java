package dev.weft.engine.domain;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.Endpoint;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.Hook;
import dev.weft.spi.Log;
import dev.weft.spi.ViewCache;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The endpoint that a program holds. It checks each call, passes the gate, and leads to a driver, which can be wrapped
 * or cut loose while the program keeps the handle.
 */
public final class EndpointHandle implements Endpoint {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.EP_CTRL);
    private static final int SEND_FLAGS = Flags.TAGGED | Flags.DATA | Flags.INJECT;
    private static final Duration LINGER = Duration.ofSeconds(1);
    private static final long LINGER_STEP_NANOS = 100_000;

    /** Never started: a segment that it may not access is confined. */
    private static final Thread STRANGER =
            Thread.ofVirtual().inheritInheritableThreadLocals(false).unstarted(() -> {});

    static {
        STRANGER.setContextClassLoader(null);
    }

    private final DomainHandle domain;
    private final Gate gate;
    private final Address address;
    private final int injectSize;
    private final boolean allowsConfined;
    private final AddressVectorHandle peers;
    private final CompletionQueueHandle sends;
    private final CompletionQueueHandle receives;
    private final ViewCache<ByteBuffer, MemorySegment> views =
            new ViewCache<>(buffer -> MemorySegment.ofBuffer(buffer.duplicate().clear()));

    private volatile Supply.@Nullable Binding binding;

    /** The provider's own endpoint, which {@code driver} leads to through the hooks. */
    private @Nullable EndpointDriver bare;

    private List<Hook> hooks = List.of();
    private @Nullable EndpointDriver driver;
    private String closure = "";

    EndpointHandle(
            DomainHandle domain,
            Supply.Binding binding,
            EndpointDriver driver,
            AddressVectorHandle peers,
            CompletionQueueHandle sends,
            CompletionQueueHandle receives) {
        this.domain = domain;
        this.binding = binding;
        this.driver = driver;
        bare = driver;
        this.peers = peers;
        this.sends = sends;
        this.receives = receives;
        gate = domain.gate();
        address = driver.address();
        injectSize = domain.offer().limits().injectSize();
        allowsConfined = DomainHandle.isSingleThreaded(domain.offer());
    }

    /** Takes on the hooks that it should have now, between two calls. Any thread may call this and the next three. */
    public void rehook() {
        gate.visit(() -> putOn(domain.hooks()));
    }

    /** Whether it is open, and runs on the provider or layer with this number. */
    public boolean runsOn(long part) {
        Supply.Binding current = binding;
        return current != null && current.parts().contains(part);
    }

    /** Moves injected messages on, and returns whether closing would lose nothing. */
    public boolean isDrained() {
        AtomicBoolean idle = new AtomicBoolean();
        gate.visit(() -> idle.set(!pushInjects() && (driver == null || driver.isIdle())));
        return idle.get();
    }

    /** Fails what is outstanding and makes later calls throw, as do waits on a queue that no other endpoint uses. */
    public void revoke(FabricException cause) {
        gate.visit(() -> {
            if (driver != null) {
                cutLoose(cause);
                Stream.of(sends, receives)
                        .filter(queue -> domain.usersOf(queue).findAny().isEmpty())
                        .forEach(queue -> queue.setAbandoned(cause.getMessage()));
            }
        });
    }

    @Override
    public Address address() {
        return address;
    }

    @Override
    public boolean send(
            MemorySegment buffer, long offset, long length, long peer, long tag, long data, int flags, long context) {
        checkSegment(buffer, offset, length, (flags & Flags.INJECT) == 0);
        return postSend(buffer, offset, length, peer, tag, data, flags, context);
    }

    @Override
    public boolean send(
            byte[] buffer, int offset, int length, long peer, long tag, long data, int flags, long context) {
        Objects.checkFromIndexSize(offset, length, buffer.length);
        return postSend(buffer, offset, length, peer, tag, data, flags, context);
    }

    @Override
    public boolean send(
            ByteBuffer buffer, int offset, int length, long peer, long tag, long data, int flags, long context) {
        Objects.checkFromIndexSize(offset, length, buffer.capacity());
        return buffer.hasArray()
                ? send(buffer.array(), buffer.arrayOffset() + offset, length, peer, tag, data, flags, context)
                : send(segmentOf(buffer), offset, length, peer, tag, data, flags, context);
    }

    @Override
    public boolean receive(
            MemorySegment buffer,
            long offset,
            long length,
            long source,
            long tag,
            long ignore,
            int flags,
            long context) {
        checkSegment(buffer, offset, length, true);
        if (buffer.isReadOnly()) {
            throw new IllegalArgumentException("cannot receive into a read-only buffer");
        }
        return postReceive(buffer, offset, length, source, tag, ignore, flags, context);
    }

    @Override
    public boolean receive(
            byte[] buffer, int offset, int length, long source, long tag, long ignore, int flags, long context) {
        Objects.checkFromIndexSize(offset, length, buffer.length);
        return postReceive(buffer, offset, length, source, tag, ignore, flags, context);
    }

    @Override
    public boolean receive(
            ByteBuffer buffer, int offset, int length, long source, long tag, long ignore, int flags, long context) {
        Objects.checkFromIndexSize(offset, length, buffer.capacity());
        return buffer.hasArray()
                ? receive(buffer.array(), buffer.arrayOffset() + offset, length, source, tag, ignore, flags, context)
                : receive(segmentOf(buffer), offset, length, source, tag, ignore, flags, context);
    }

    @Override
    public boolean cancel(long context) {
        return gate.call(() -> driver().cancel(context));
    }

    @Override
    public void close() {
        linger(System.nanoTime());
        gate.visit(() -> cutLoose(new FabricException(ErrorCode.CANCELLED, "the endpoint is closed")));
    }

    Supply.@Nullable Binding binding() {
        return binding;
    }

    /** Called inside the gate. */
    void forget(long peer, boolean disconnect) {
        driver().forget(peer, disconnect);
    }

    /** Called inside the gate. A hook that cannot attach is left out. */
    void putOn(List<Hook> innermostFirst) {
        EndpointDriver outermost = bare;
        if (outermost == null || innermostFirst.equals(hooks)) {
            return;
        }
        for (Hook hook : innermostFirst) {
            try {
                outermost = requireNonNull(hook.attach(outermost, domain.offer()));
            } catch (RuntimeException | LinkageError e) {
                LOG.log(Level.WARNING, "the hook {0} cannot attach to {1}: {2}", hook.name(), address, e.toString());
            }
        }
        hooks = innermostFirst;
        driver = outermost;
    }

    boolean uses(Object resource) {
        return List.of(peers, sends, receives).contains(resource);
    }

    /** Makes progress until the injected messages have left, or the linger time since {@code start} has passed. */
    void linger(long start) {
        AtomicBoolean unsent = new AtomicBoolean();
        Runnable step = () -> unsent.set(pushInjects());
        for (gate.visit(step); unsent.get() && System.nanoTime() - start < LINGER.toNanos(); gate.visit(step)) {
            LockSupport.parkNanos(LINGER_STEP_NANOS);
        }
    }

    /** Ends the driver's operations and drops it. Called inside the gate. */
    void cutLoose(FabricException cause) {
        EndpointDriver last = driver;
        if (last != null) {
            driver = null;
            bare = null;
            binding = null;
            hooks = List.of();
            closure = cause.getMessage();
            domain.forget(this);
            last.close(cause);
            domain.scheduler().purgeChannels();
        }
    }

    /** Polls for a program that has no reason to, and returns whether injected messages are still here. */
    private boolean pushInjects() {
        if (driver != null && driver.hasUnsentInjects()) {
            domain.scheduler().poll();
        }
        return driver != null && driver.hasUnsentInjects();
    }

    private boolean postSend(
            Object buffer, long offset, long length, long peer, long tag, long data, int flags, long context) {
        checkFlags(flags, SEND_FLAGS);
        if ((flags & Flags.INJECT) != 0 && length > injectSize) {
            throw new IllegalArgumentException(
                    "length " + length + " exceeds the inject limit of " + injectSize + "; use send");
        }
        long usedTag = (flags & Flags.TAGGED) != 0 ? tag : 0;
        long usedData = (flags & Flags.DATA) != 0 ? data : 0;
        gate.enter();
        try {
            EndpointDriver current = driver();
            return sends.hasRoom() && current.send(buffer, offset, length, peer, usedTag, usedData, flags, context);
        } finally {
            gate.exit();
        }
    }

    private boolean postReceive(
            Object buffer, long offset, long length, long source, long tag, long ignore, int flags, long context) {
        checkFlags(flags, Flags.TAGGED);
        boolean tagged = flags == Flags.TAGGED;
        gate.enter();
        try {
            EndpointDriver current = driver();
            return receives.hasRoom()
                    && current.receive(
                            buffer, offset, length, source, tagged ? tag : 0, tagged ? ignore : 0, flags, context);
        } finally {
            gate.exit();
        }
    }

    private EndpointDriver driver() {
        EndpointDriver current = driver;
        if (current == null) {
            throw new IllegalStateException(closure);
        }
        return current;
    }

    private MemorySegment segmentOf(ByteBuffer buffer) {
        gate.enter();
        try {
            return views.viewOf(buffer);
        } finally {
            gate.exit();
        }
    }

    /** @param kept whether the buffer is used after the call returns */
    private void checkSegment(MemorySegment buffer, long offset, long length, boolean kept) {
        Objects.checkFromIndexSize(offset, length, buffer.byteSize());
        if (!buffer.scope().isAlive()) {
            throw new IllegalStateException("the buffer's arena is closed");
        }
        if (!buffer.isAccessibleBy(kept && !allowsConfined ? STRANGER : Thread.currentThread())) {
            throw new IllegalArgumentException("the buffer is confined to one thread, but another may have to copy it;"
                    + " use Arena.ofShared, Arena.ofAuto or Domain.allocate, or post it from its own thread in a"
                    + " domain with Threading.DOMAIN and Progress.MANUAL");
        }
    }

    private static void checkFlags(int flags, int allowed) {
        if ((flags & ~allowed) != 0) {
            throw new IllegalArgumentException(
                    "flags 0x" + Integer.toHexString(flags & ~allowed) + " do not apply here");
        }
    }
}
