package dev.weft.profile;

import dev.weft.api.Table;
import dev.weft.spi.Ledger;
import dev.weft.spi.SizeCounts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** One endpoint's calls by size, and their rows in the table. */
@SuppressWarnings("EnumOrdinal") // an index, which saves each message the checks of an EnumMap
final class Profile implements Ledger.Account<Profile> {
    private static final List<String> COLUMNS =
            List.of("endpoint", "group", "api", "size", "count", "bytes", "percent_count", "percent_bytes");
    private static final String ANY = "Any";

    private final long endpoint;
    private final SizeCounts[] calls = new SizeCounts[Call.values().length];

    Profile(long endpoint) {
        this.endpoint = endpoint;
        Arrays.setAll(calls, _ -> new SizeCounts());
    }

    static Table table(List<Profile> profiles) {
        return new Table(
                "calls", COLUMNS, profiles.stream().flatMap(Profile::rows).toList());
    }

    static int indexOf(Call call) {
        return call.ordinal();
    }

    void add(int index, long length) {
        calls[index].add(length);
    }

    Profile copy() {
        Profile copy = new Profile(endpoint);
        copy.addAll(this);
        return copy;
    }

    @Override
    public boolean isEmpty() {
        return made().findAny().isEmpty();
    }

    @Override
    public void clear() {
        Arrays.setAll(calls, _ -> new SizeCounts());
    }

    @Override
    public void addAll(Profile other) {
        other.made().forEach(call -> countsOf(call).addAll(other.countsOf(call)));
    }

    private SizeCounts countsOf(Call call) {
        return calls[indexOf(call)];
    }

    private Stream<Call> made() {
        return Stream.of(Call.values()).filter(call -> countsOf(call).count() > 0);
    }

    private Stream<List<Object>> rows() {
        return made().map(call -> call.group).distinct().flatMap(this::rowsOf);
    }

    private Stream<List<Object>> rowsOf(String group) {
        List<Call> members = made().filter(call -> call.group.equals(group)).toList();
        SizeCounts whole = new SizeCounts();
        members.forEach(call -> whole.addAll(countsOf(call)));
        List<List<Object>> rows = new ArrayList<>();
        for (Call call : members) {
            SizeCounts counts = countsOf(call);
            for (int bucket : counts.filled()) {
                String size = call.hasSize() ? SizeCounts.BUCKETS.get(bucket) : ANY;
                rows.add(row(group, call.label(), size, counts.count(bucket), counts.bytes(bucket), whole));
            }
        }
        if (rows.size() > 1) {
            rows.addFirst(row(group, ANY, ANY, whole.count(), whole.bytes(), whole));
        }
        return rows.stream();
    }

    /** A group with no bytes gives NaN, which is no figure. */
    private List<Object> row(String group, String api, String size, long count, long bytes, SizeCounts whole) {
        return List.of(
                endpoint, group, api, size, count, bytes, 100.0 * count / whole.count(), 100.0 * bytes / whole.bytes());
    }
}
