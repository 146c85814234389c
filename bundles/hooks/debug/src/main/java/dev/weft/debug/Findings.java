package dev.weft.debug;

import dev.weft.api.Report;
import dev.weft.api.Table;
import dev.weft.spi.Log;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What has been found: one entry for each kind and call site, logged when it is first seen. Any thread may use it. */
final class Findings {
    private static final int MOST = 256;
    private static final System.Logger LOG = Log.of(DebugHook.NAME, Log.Subsystem.EP_DATA);

    private record Entry(Mistake kind, String site, long endpoint, String text, AtomicLong count) {}

    /** By kind and site. A record is no key, because the JDK's caches behind its equals would keep this bundle loaded. */
    private final Map<String, Entry> entries = new LinkedHashMap<>();

    private final LongAdder operations = new LongAdder();
    private long unlisted;

    void countOperation() {
        operations.increment();
    }

    /** @param text asked for only if the finding is new */
    void add(Mistake kind, long endpoint, CallStack stack, Supplier<String> text) {
        String news = enter(kind, stack.site(), endpoint, text);
        if (news != null) {
            LOG.log(System.Logger.Level.WARNING, news);
        }
    }

    synchronized Report report(long outstanding) {
        List<List<Object>> rows = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        long total = unlisted;
        for (Entry entry : entries.values()) {
            rows.add(List.of(entry.kind().toString(), entry.count().get(), entry.endpoint(), entry.site()));
            notes.add(entry.text());
            total += entry.count().get();
        }
        if (unlisted > 0) {
            notes.add(unlisted + " more findings at other call sites are only counted.");
        }
        long seen = operations.sum();
        List<List<Object>> summary =
                seen + outstanding + total == 0 ? List.of() : List.of(List.of(seen, outstanding, total));
        return new Report(
                DebugHook.NAME,
                List.of(
                        new Table("summary", List.of("operations", "outstanding", "findings"), summary),
                        new Table("findings", List.of("kind", "count", "endpoint", "site"), rows)),
                notes);
    }

    synchronized void reset() {
        entries.clear();
        operations.reset();
        unlisted = 0;
    }

    /** Returns what there is to log. */
    private synchronized @Nullable String enter(Mistake kind, String site, long endpoint, Supplier<String> text) {
        String key = kind + " " + site;
        Entry known = entries.get(key);
        if (known != null) {
            known.count().incrementAndGet();
            return null;
        } else if (entries.size() == MOST) {
            return unlisted++ == 0
                    ? "there are " + MOST + " findings; those at further call sites are only counted"
                    : null;
        }
        Entry entry = new Entry(kind, site, endpoint, "[" + kind + "] " + text.get(), new AtomicLong(1));
        entries.put(key, entry);
        return entry.text();
    }
}
