package dev.weft.link;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.Capability;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Offer;
import dev.weft.spi.Activity;
import dev.weft.spi.Multipath;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The paths that an endpoint has open, the best first. */
final class Paths {
    /** Each costs a socket, and a host may have dozens of interfaces. */
    private static final int MOST_DOMAINS = 4;

    /** Longer addresses, such as UCX's, are told to a peer once it is reached in another way. */
    private static final int LONGEST_PUBLISHED = 80;

    private record Slot(String stack, String domain) {
        Slot(Offer offer) {
            this(offer.provider(), offer.domain());
        }
    }

    /** Of every path there has been. It opens there again, so that peers find it although all paths were gone. */
    private final SequencedMap<Slot, Address> addresses = new LinkedHashMap<>();

    private final Station station;
    private List<OpenPath> open = List.of();
    private @Nullable Address address;

    /** The first of those that are polled. */
    private @Nullable PathScheduler awake;

    /** One has woken that is not among those yet. */
    private boolean woken;

    Paths(Station station) {
        this.station = station;
    }

    /** Opens the first paths. If the program has named a port, any that cannot have it fails them all. */
    void openFirst(List<Multipath.Path> offered, boolean portIsNamed) {
        List<FabricException> failures = add(offered);
        List<LinkAddress.Entry> all = entries();
        Optional<LinkAddress.Entry> socket =
                all.stream().filter(LinkAddress.Entry::isSocket).findFirst();
        if (open.isEmpty()
                || (portIsNamed
                        && (socket.isEmpty()
                                || failures.stream().anyMatch(each -> each.code() == ErrorCode.ADDRESS_IN_USE)))) {
            FabricException cause = failures.isEmpty()
                    ? new FabricException(
                            ErrorCode.NO_DEVICE, "ofi_link has no path" + (open.isEmpty() ? "" : " with ports"))
                    : failures.getFirst();
            close(cause);
            throw cause;
        }
        failures.forEach(Paths::warn);
        List<LinkAddress.Entry> brief = all.stream()
                .filter(entry -> entry.toString().length() <= LONGEST_PUBLISHED)
                .toList();
        address = new LinkAddress(
                        portIsNamed
                                ? List.of(new LinkAddress.Entry(
                                        "", socket.orElseThrow().address()))
                                : brief.isEmpty() ? all : brief)
                .address();
    }

    /** The endpoint's, without its secret. It never changes. */
    Address address() {
        return requireNonNull(address);
    }

    Address everyAddress() {
        return new LinkAddress(entries()).address();
    }

    void use(List<Multipath.Path> offered) {
        for (OpenPath path : open) {
            if (!offered.contains(path.origin)) {
                open = open.stream().filter(Predicate.not(path::equals)).toList();
                close(path, () -> {
                    try {
                        path.drain();
                    } finally {
                        path.close();
                    }
                });
            }
        }
        add(offered).forEach(Paths::warn);
    }

    int rankOf(OpenPath path) {
        return open.indexOf(path) & Integer.MAX_VALUE;
    }

    /** Gives each of a peer's paths the one here that suits it best: that whose address starts most like it. */
    void pair(LinkAddress theirs, BiConsumer<OpenPath, Address> action) {
        for (LinkAddress.Entry entry : theirs.entries()) {
            Map<String, OpenPath> byStack = new LinkedHashMap<>();
            for (OpenPath path : open) {
                String stack = path.offer().provider();
                if ((entry.stack().isEmpty() || entry.stack().equals(stack))
                        && likeness(path, entry) > entry.address().text().indexOf("://")) {
                    byStack.merge(
                            stack,
                            path,
                            (first, second) -> likeness(second, entry) > likeness(first, entry) ? second : first);
                }
            }
            byStack.values().forEach(path -> canonical(path, entry).ifPresent(remote -> action.accept(path, remote)));
        }
    }

    int progress() {
        PathScheduler only = awake;
        if (only != null && only.next == null && only.isAwake() && !woken) {
            return only.progress();
        }
        relist();
        int work = 0;
        for (PathScheduler path = awake; path != null; path = path.next) {
            work += path.progress();
        }
        return work;
    }

    int progressAlone() {
        return open.stream().mapToInt(path -> path.scheduler.progressAlone()).sum();
    }

    boolean prepareToSleep() {
        relist();
        for (PathScheduler path = awake; path != null; path = path.next) {
            if (!path.prepareToSleep()) {
                return false;
            }
        }
        return !woken;
    }

    void tick() {
        open.forEach(OpenPath::tick);
    }

    void forEachActivity(Consumer<Activity> action) {
        for (int i = 0; i < open.size(); i++) {
            open.get(i).scheduler.forEach(action);
        }
    }

    void close(FabricException cause) {
        List<OpenPath> last = open;
        open = List.of();
        last.forEach(path -> close(path, () -> path.close(cause)));
    }

    /** Chains those that are awake, in their order. */
    private void relist() {
        woken = false;
        awake = null;
        for (int i = open.size() - 1; i >= 0; i--) {
            PathScheduler path = open.get(i).scheduler;
            path.next = null;
            if (path.isAwake()) {
                path.next = awake;
                awake = path;
            }
        }
    }

    private void close(OpenPath path, Runnable closing) {
        try {
            closing.run();
        } catch (RuntimeException | LinkageError e) { // the other paths must not suffer
            LinkProvider.LOG.log(
                    Level.ERROR,
                    "the path " + path.offer().provider() + " did not close cleanly",
                    new FabricException(ErrorCode.IO, e.toString(), e));
        }
        relist();
    }

    /** Returns why some could not be opened. */
    private List<FabricException> add(List<Multipath.Path> offered) {
        List<FabricException> failures = new ArrayList<>();
        List<OpenPath> all = new ArrayList<>(open);
        for (Multipath.Path wanted : choose(offered)) {
            try {
                if (open.stream().noneMatch(path -> new Slot(path.offer()).equals(new Slot(wanted.offer())))) {
                    all.add(open(wanted));
                }
            } catch (RuntimeException | LinkageError | OutOfMemoryError e) { // or the paths before it would stay open
                failures.add(new FabricException(
                        e instanceof FabricException known ? known.code() : ErrorCode.IO,
                        "cannot open the path " + wanted.offer().provider() + ": " + e.getMessage(),
                        e));
            }
        }
        open = all.stream()
                .sorted(Comparator.comparingInt(path -> offered.indexOf(path.origin)))
                .toList();
        relist();
        return failures;
    }

    private OpenPath open(Multipath.Path wanted) {
        Slot slot = new Slot(wanted.offer());
        OpenPath path;
        try {
            path = new OpenPath(station, wanted, addresses.get(slot), () -> woken = true);
        } catch (FabricException taken) {
            if (!addresses.containsKey(slot)) {
                throw taken;
            }
            path = new OpenPath(station, wanted, null, () -> woken = true);
        }
        addresses.put(slot, path.address());
        return path;
    }

    /** One address in each of a provider's best domains, and loopback only if it has no other. */
    private static List<Multipath.Path> choose(List<Multipath.Path> offered) {
        Set<String> farReaching = offered.stream()
                .map(Multipath.Path::offer)
                .filter(Paths::reachesFar)
                .map(Offer::provider)
                .collect(Collectors.toSet());
        Map<String, Set<String>> domains = new HashMap<>();
        List<Multipath.Path> chosen = new ArrayList<>();
        for (Multipath.Path path : offered) {
            Offer offer = path.offer();
            Set<String> taken = domains.computeIfAbsent(offer.provider(), _ -> new HashSet<>());
            if (reachesFar(offer) == farReaching.contains(offer.provider())
                    && taken.size() < MOST_DOMAINS
                    && taken.add(offer.domain())) {
                chosen.add(path);
            }
        }
        return chosen;
    }

    private static boolean reachesFar(Offer offer) {
        return offer.capabilities().contains(Capability.REMOTE_PEERS);
    }

    private List<LinkAddress.Entry> entries() {
        return addresses.entrySet().stream()
                .map(each -> new LinkAddress.Entry(each.getKey().stack(), each.getValue()))
                .toList();
    }

    private static int likeness(OpenPath path, LinkAddress.Entry entry) {
        return Arrays.mismatch(
                        path.address().text().toCharArray(),
                        entry.address().text().toCharArray())
                & Integer.MAX_VALUE;
    }

    private static Optional<Address> canonical(OpenPath path, LinkAddress.Entry entry) {
        try {
            return Optional.of(path.origin.source().canonical(entry.address()));
        } catch (IllegalArgumentException _) {
            return Optional.empty(); // such as one with the scope of an interface that this host lacks
        }
    }

    private static void warn(FabricException failure) {
        LinkProvider.LOG.log(Level.WARNING, failure.getMessage());
    }
}
