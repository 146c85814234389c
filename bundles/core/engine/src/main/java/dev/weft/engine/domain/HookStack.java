package dev.weft.engine.domain;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.EndpointType;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Offer;
import dev.weft.api.PeerPath;
import dev.weft.spi.AddressTable;
import dev.weft.spi.Hook;
import dev.weft.spi.Log;
import dev.weft.spi.MessageNumbers;
import dev.weft.spi.Settings;
import dev.weft.spi.Site;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The hooks of one endpoint, which is their {@link Site}. But for {@link #visit}, it is used inside the gate. */
final class HookStack implements Site {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.EP_CTRL);

    private final DriverSlot slot;
    private final AddressTable addresses;
    private final List<EndpointSink> sinks;
    private final Map<Supply.Part, TapChain> taps = new HashMap<>();

    /** A hook that has thrown stays off for as long as it is asked for. */
    private final Map<Supply.Part, String> faults = new LinkedHashMap<>();

    /** The innermost first. */
    private List<Supply.Part> wanted = List.of();

    /** Kept while no hook is on, so that ids go on counting. */
    private @Nullable HookedPosts hooked;

    private @Nullable TapChain outermost;

    HookStack(DriverSlot slot, AddressTable addresses, List<EndpointSink> sinks) {
        this.slot = slot;
        this.addresses = addresses;
        this.sinks = sinks;
    }

    /** Leaves the hooks that stay as they are. */
    void change(SequencedMap<Supply.Part, Hook> innermostFirst) {
        for (Supply.Part part : wanted) {
            if (!innermostFirst.containsKey(part)) {
                Optional.ofNullable(taps.remove(part)).ifPresent(TapChain::end);
                faults.remove(part);
            }
        }
        wanted = List.copyOf(innermostFirst.keySet());
        innermostFirst.forEach(this::attach);
        link();
    }

    /** What the handle is to show its posts to, if anything. */
    @Nullable
    HookedPosts posts() {
        if (outermost == null) {
            return null;
        }
        hooked = hooked == null ? new HookedPosts(outermost) : hooked;
        return hooked.through(outermost);
    }

    void forgetting(long peer) {
        if (outermost != null) {
            outermost.forgetting(peer);
        }
    }

    void pathChanged(PeerPath path) {
        if (outermost != null) {
            outermost.pathChanged(path);
        }
    }

    void closing(FabricException cause) {
        if (outermost != null) {
            outermost.closing(cause);
        }
    }

    /** Lets go of the hooks. */
    void closed() {
        change(new LinkedHashMap<>());
        hooked = null;
    }

    Stream<Supply.Part> outermostFirst() {
        return wanted.reversed().stream().filter(taps::containsKey);
    }

    List<String> faults() {
        return List.copyOf(faults.values());
    }

    @Override
    public long number() {
        return slot.number();
    }

    @Override
    public long domain() {
        return slot.domain.number;
    }

    @Override
    public Address address() {
        return slot.address().withoutSecret();
    }

    @Override
    public Offer offer() {
        return slot.domain.offer();
    }

    @Override
    public Settings settings() {
        return slot.domain.supply().settings();
    }

    @Override
    public MessageNumbers messageNumbers() {
        return offer().endpointType() == EndpointType.DATAGRAM
                ? MessageNumbers.NONE
                : slot.driver().messageNumbers();
    }

    @Override
    public @Nullable Address addressOf(long peer) {
        try {
            return addresses.addressOf(peer);
        } catch (IllegalArgumentException _) {
            return null;
        }
    }

    @Override
    public void visit(Runnable action) {
        slot.gate.visit(action);
    }

    private void attach(Supply.Part part, Hook hook) {
        if (!taps.containsKey(part) && !faults.containsKey(part)) {
            try {
                taps.put(part, new TapChain(requireNonNull(hook.attach(this), "its tap"), cause -> fail(part, cause)));
            } catch (Throwable e) {
                fail(part, e);
            }
        }
    }

    private void fail(Supply.Part part, Throwable cause) {
        String fault = part.info().name() + " threw " + cause;
        faults.putIfAbsent(part, fault);
        LOG.log(
                Level.WARNING,
                "the hook " + part.info().name() + " is taken off the endpoint " + address(),
                new FabricException(ErrorCode.IO, fault, cause));
        taps.remove(part);
        link();
    }

    private void link() {
        int before = outermost == null ? 0 : 1;
        outermost = null;
        for (Supply.Part part : wanted) {
            TapChain tap = taps.get(part);
            outermost = tap == null ? outermost : tap.around(outermost);
        }
        HookSwitch.count((outermost == null ? 0 : 1) - before);
        sinks.forEach(sink -> sink.showTo(outermost));
        slot.reroute();
    }
}
