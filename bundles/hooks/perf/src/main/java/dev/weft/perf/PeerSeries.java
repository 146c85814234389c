package dev.weft.perf;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One endpoint's series. They belong to a peer's address, since its number may go to another peer. Of the peers that were
 * removed, the last {@link #REMOVED_KEPT} keep theirs, and those of the others are added up.
 */
@SuppressWarnings("EnumOrdinal") // an index, which saves each message the loads of an EnumMap
final class PeerSeries {
    static final int REMOVED_KEPT = 256;
    static final String UNKNOWN = "(unknown)";
    static final String OTHERS = "(others)";

    private static final int KINDS = Kind.values().length;
    private static final Series[] NO_SERIES = {};

    private final Map<String, Map<Kind, Series>> byAddress = new LinkedHashMap<>();

    /** The addresses of the peers that have series and are still in the vector. */
    private final Map<Integer, String> present = new HashMap<>();

    private final SequencedSet<String> removed = new LinkedHashSet<>();

    /** A message's way to its series. */
    private @Nullable Series[] byNumber = NO_SERIES;

    /** A peer's receive contexts, in the upper half of its number, count as the peer. */
    Series of(Kind kind, long peer, LongFunction<@Nullable Address> vector) {
        int slot = firstSlotOf((int) peer) + kind.ordinal();
        @Nullable Series[] known = byNumber;
        Series series = slot < known.length ? known[slot] : null;
        return series != null ? series : lookUp(kind, (int) peer, vector);
    }

    void forget(int peer) {
        String address = present.remove(peer);
        if (address == null) {
            return;
        }
        Arrays.fill(byNumber, firstSlotOf(peer), firstSlotOf(peer + 1), null);
        removed.add(address);
        if (removed.size() > REMOVED_KEPT) {
            addToOthers(requireNonNull(byAddress.remove(removed.removeFirst())));
        }
    }

    /** Forgets the peers that were removed while the hook was off. */
    void catchUp(LongFunction<@Nullable Address> vector) {
        Map.copyOf(present).forEach((peer, address) -> {
            if (!new Address(address).equals(vector.apply(peer))) {
                forget(peer);
            }
        });
    }

    void addToOthers(PeerSeries other) {
        other.byAddress.values().forEach(this::addToOthers);
    }

    void endInterval() {
        byAddress.values().forEach(kinds -> kinds.values().forEach(Series::endInterval));
    }

    List<Series.Copy> copy() {
        List<Series.Copy> copies = new ArrayList<>();
        byAddress.forEach((peer, kinds) -> kinds.forEach((kind, series) -> copies.add(series.copy(kind, peer))));
        return copies;
    }

    boolean isEmpty() {
        return byAddress.isEmpty();
    }

    void clear() {
        byAddress.clear();
        present.clear();
        removed.clear();
        byNumber = NO_SERIES;
    }

    private Series lookUp(Kind kind, int peer, LongFunction<@Nullable Address> vector) {
        String name = UNKNOWN;
        if (peer != AddressVector.UNKNOWN) {
            Address address = vector.apply(peer);
            if (address == null) {
                return at(UNKNOWN, kind);
            }
            name = address.text();
            present.put(peer, name);
            removed.remove(name);
        }
        if (byNumber.length < firstSlotOf(peer + 1)) {
            byNumber = Arrays.copyOf(byNumber, Math.max(firstSlotOf(peer + 1), 2 * byNumber.length));
        }
        Series series = at(name, kind);
        byNumber[firstSlotOf(peer) + kind.ordinal()] = series;
        return series;
    }

    private void addToOthers(Map<Kind, Series> kinds) {
        kinds.forEach((kind, series) -> at(OTHERS, kind).addAll(series));
    }

    private Series at(String address, Kind kind) {
        return byAddress
                .computeIfAbsent(address, _ -> new EnumMap<>(Kind.class))
                .computeIfAbsent(kind, _ -> new Series());
    }

    /** The unknown peer, -1, comes first. */
    private static int firstSlotOf(int peer) {
        return (peer + 1) * KINDS;
    }
}
