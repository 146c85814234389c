package dev.weft.engine.domain;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointInfo;
import dev.weft.api.EndpointInfo.Role;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.PassiveEndpoint;
import dev.weft.spi.AddressTable;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.Log;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a handle holds of a provider: a driver, which can get hooks or be cut loose while the program keeps the handle. Any
 * thread may call the public methods.
 */
public class DriverSlot {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.EP_CTRL);
    private static final Duration LINGER = Duration.ofSeconds(1);
    private static final long LINGER_STEP_NANOS = 100_000;
    private static final AtomicLong NUMBERS = new AtomicLong();

    final DomainHandle domain;
    final Gate gate;

    private final long number = NUMBERS.incrementAndGet();
    private final Address address;

    /** The queues, counters and the like that it uses. */
    private final List<Object> resources;

    private volatile Supply.@Nullable Binding binding;

    private @Nullable EndpointDriver driver;

    private @Nullable HookedPosts hooked;

    private @Nullable HookStack hooks;
    private String closure = "";

    DriverSlot(DomainHandle domain, Supply.@Nullable Binding binding, EndpointDriver driver, List<Object> resources) {
        this.domain = domain;
        this.binding = binding;
        this.driver = driver;
        this.resources = resources;
        gate = domain.gate();
        address = driver.address();
    }

    public final Address address() {
        return address;
    }

    public final void close() {
        linger(System.nanoTime());
        gate.visit(() -> cutLoose(new FabricException(ErrorCode.CANCELLED, "the endpoint is closed")));
    }

    public final long number() {
        return number;
    }

    /** Takes on the hooks that it should have now, between two calls. */
    public final void rehook() {
        gate.visit(this::putOnHooks);
    }

    public final EndpointInfo describe() {
        List<Supply.Part> stack = new ArrayList<>();
        List<String> faults = new ArrayList<>();
        gate.visit(() -> {
            if (hooks != null) {
                hooks.outermostFirst().forEach(stack::add);
                faults.addAll(hooks.faults());
            }
        });
        stack.addAll(parts());
        Role role = this instanceof Endpoint
                ? Role.ENDPOINT
                : this instanceof PassiveEndpoint ? Role.PASSIVE_ENDPOINT : Role.SHARED_RECEIVE_CONTEXT;
        return new EndpointInfo(
                number,
                role,
                address,
                domain.offer(),
                stack.stream().map(Supply.Part::info).toList(),
                faults);
    }

    /** Whether it is open, and runs on the provider or layer with this number. */
    public final boolean runsOn(long part) {
        return parts().stream().anyMatch(each -> each.id() == part);
    }

    /** Moves injected messages on, and returns whether closing would lose nothing. */
    public final boolean isDrained() {
        AtomicBoolean idle = new AtomicBoolean();
        gate.visit(() -> idle.set(!pushInjects() && (driver == null || driver.isIdle())));
        return idle.get();
    }

    /** Fails what is outstanding and makes later calls throw, as do waits on a queue that no other endpoint uses. */
    public final void revoke(FabricException cause) {
        gate.visit(() -> {
            if (driver != null) {
                cutLoose(cause);
                waitables()
                        .filter(each -> domain.usersOf(each).findAny().isEmpty())
                        .forEach(each -> each.setAbandoned(cause.getMessage()));
            }
        });
    }

    /** Called inside the gate, after the driver has been closed. */
    void ended(FabricException cause) {}

    final Supply.@Nullable Binding binding() {
        return binding;
    }

    final boolean uses(Object resource) {
        return resources.contains(resource);
    }

    final Stream<Waitable<?>> waitables() {
        return resources.stream().filter(Waitable.class::isInstance).map(each -> (Waitable<?>) each);
    }

    /** Called inside the gate. */
    final EndpointDriver driver() {
        EndpointDriver current = driver;
        if (current == null) {
            throw new IllegalStateException(closure);
        }
        return current;
    }

    /** What to show posts to, if anything. */
    final @Nullable HookedPosts hooked() {
        return HookSwitch.isOn() ? hooked : null;
    }

    /** Called inside the gate, while the peer still has its number. */
    final void forget(long peer, boolean disconnect) {
        driver().forget(peer, disconnect);
        if (hooks != null) {
            hooks.forgetting(peer);
        }
    }

    /** Called once, before it is enlisted. */
    final void welcomeHooks(AddressTable addresses, Attachments attachments) {
        hooks = new HookStack(this, addresses, List.of(attachments.sendSink, attachments.receiveSink));
    }

    /** Called inside the gate. */
    final void putOnHooks() {
        try {
            if (driver != null && hooks != null) {
                hooks.change(domain.supply().hooks(number, domain.offer()));
            }
        } catch (FabricException e) {
            LOG.log(Level.WARNING, "the hooks of {0} stay as they are: {1}", address, e.getMessage());
        }
    }

    /** Called inside the gate when the hooks have changed. */
    final void reroute() {
        hooked = driver == null ? null : requireNonNull(hooks).posts();
    }

    /** Makes progress until the injected messages have left, or the linger time since {@code start} has passed. */
    final void linger(long start) {
        AtomicBoolean unsent = new AtomicBoolean();
        Runnable step = () -> unsent.set(pushInjects());
        for (gate.visit(step); unsent.get() && System.nanoTime() - start < LINGER.toNanos(); gate.visit(step)) {
            LockSupport.parkNanos(LINGER_STEP_NANOS);
        }
    }

    /** Ends the driver's operations and drops it, even if it fails at that. Called inside the gate. */
    final void cutLoose(FabricException cause) {
        EndpointDriver last = driver;
        if (last == null) {
            return;
        }
        if (hooks != null) {
            hooks.closing(cause);
        }
        driver = null;
        hooked = null;
        binding = null;
        closure = cause.getMessage();
        domain.forget(this);
        try {
            last.close(cause);
        } catch (RuntimeException | LinkageError | AssertionError e) {
            LOG.log(
                    Level.ERROR,
                    "the endpoint " + address + " did not close cleanly",
                    new FabricException(ErrorCode.IO, e.toString(), e));
        }
        if (hooks != null) {
            hooks.closed();
        }
        ended(cause);
        domain.scheduler().purgeChannels();
    }

    private List<Supply.Part> parts() {
        Supply.Binding current = binding;
        return current == null ? List.of() : current.parts();
    }

    /** Polls for a program that has no reason to, and returns whether injected messages are still here. */
    private boolean pushInjects() {
        if (driver != null && driver.hasUnsentInjects()) {
            domain.scheduler().poll();
        }
        return driver != null && driver.hasUnsentInjects();
    }
}
