package dev.weft.perf;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What the kernel counted during the measured calls of one endpoint. */
final class CallCosts {
    /** Its samples are read later. */
    record Cost(CpuEvent event, Kind kind, Samples samples) {}

    /** No record is the key, since the JDK's hashing of one would keep this bundle's loader in a cache. */
    private final Map<CpuEvent, Map<Kind, Samples>> costs = new EnumMap<>(CpuEvent.class);

    Samples of(CpuEvent event, Kind kind) {
        return costs.computeIfAbsent(event, _ -> new EnumMap<>(Kind.class)).computeIfAbsent(kind, _ -> new Samples());
    }

    List<Cost> list() {
        List<Cost> list = new ArrayList<>();
        costs.forEach((event, kinds) -> kinds.forEach((kind, samples) -> list.add(new Cost(event, kind, samples))));
        return list;
    }

    void addAll(CallCosts other) {
        other.list().forEach(cost -> of(cost.event(), cost.kind()).addAll(cost.samples()));
    }

    boolean isEmpty() {
        return costs.isEmpty();
    }

    void clear() {
        costs.clear();
    }
}
