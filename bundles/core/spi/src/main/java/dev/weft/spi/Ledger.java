package dev.weft.spi;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A hook's figures, in an account for each endpoint. A {@link Tap} changes its account inside the gate, with no lock, and
 * readers visit it there. The accounts of the last {@link #KEPT} endpoints that the hook has left stay as they are, and
 * older ones are added to the account {@link #EARLIER}, so memory is bounded and sums stay exact.
 */
public final class Ledger<A extends Ledger.Account<A>> {
    public static final int KEPT = 32;

    /** A number that no endpoint has. */
    public static final long EARLIER = 0;

    /** The figures of one endpoint. */
    @ConsumerType
    public interface Account<A> {
        boolean isEmpty();

        void clear();

        /** Leaves the other as it is, since a reader may be at it. */
        void addAll(A other);
    }

    private final LongFunction<A> opener;
    private final Map<Long, Open<A>> open = new HashMap<>();
    private final SequencedMap<Long, A> left = new LinkedHashMap<>();
    private A earlier;

    /** The function makes an empty account for an endpoint's number. */
    public Ledger(LongFunction<A> opener) {
        this.opener = opener;
        earlier = opener.apply(EARLIER);
    }

    /** For {@link Hook#attach}. An endpoint that the hook comes back to gets its account again. */
    public synchronized A open(Site site) {
        A kept = left.remove(site.number());
        A account = kept != null ? kept : opener.apply(site.number());
        open.put(site.number(), new Open<>(site, account));
        return account;
    }

    /** For {@link Tap#detached}. */
    public synchronized void close(Site site) {
        Open<A> closed = requireNonNull(open.remove(site.number()));
        closed.settle();
        if (!closed.account.isEmpty()) {
            left.put(site.number(), closed.account);
        }
        if (left.size() > KEPT) {
            earlier.addAll(left.pollFirstEntry().getValue());
        }
    }

    /** A copy of each account, in the order of their numbers. The program waits for the function, so keep it brief. */
    public <R> List<R> read(Function<A, R> copy) {
        SortedMap<Long, R> copies = new TreeMap<>();
        List<Open<A>> inUse;
        synchronized (this) {
            copies.put(EARLIER, copy.apply(earlier));
            left.forEach((number, account) -> copies.put(number, copy.apply(account)));
            inUse = List.copyOf(open.values());
        }
        inUse.forEach(each -> each.site.visit(() -> copies.put(each.site.number(), copy.apply(each.account))));
        return List.copyOf(copies.values());
    }

    public void reset() {
        List<Open<A>> inUse;
        synchronized (this) {
            earlier = opener.apply(EARLIER);
            left.clear();
            inUse = List.copyOf(open.values());
            inUse.forEach(each -> each.clearingIsDue = true);
        }
        inUse.forEach(each -> each.site.visit(each::settle));
    }

    private static final class Open<A extends Account<A>> {
        final Site site;
        final A account;

        /** A hook may leave between the start of a reset and its visit, and must not take old figures along. */
        volatile boolean clearingIsDue;

        Open(Site site, A account) {
            this.site = site;
            this.account = account;
        }

        /** Called inside the gate. */
        void settle() {
            if (clearingIsDue) {
                clearingIsDue = false;
                account.clear();
            }
        }
    }
}
