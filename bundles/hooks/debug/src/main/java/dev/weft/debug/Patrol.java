package dev.weft.debug;

import dev.weft.spi.Scheduler;
import dev.weft.spi.Site;
import dev.weft.spi.Threads;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** Knows the watched endpoints and domains, and looks for stuck operations on a thread that lives while there are any. */
final class Patrol {
    private record Beat(Callers callers, Set<Inspector> inspectors) {}

    private final Findings findings;
    private final Map<Long, Beat> domains = new HashMap<>();
    private boolean walking;

    Patrol(Findings findings) {
        this.findings = findings;
    }

    synchronized Inspector enlist(Site site, Function<Callers, Inspector> maker) {
        Beat known = domains.get(site.domain());
        Beat beat = known != null ? known : new Beat(new Callers(findings), new HashSet<>());
        Inspector inspector = maker.apply(beat.callers());
        beat.inspectors().add(inspector);
        domains.put(site.domain(), beat);
        if (!walking) {
            Threads.named("weft-debug").newThread(this::walk).start();
            walking = true;
        }
        return inspector;
    }

    synchronized void discharge(Site site, Inspector inspector) {
        domains.computeIfPresent(
                site.domain(),
                (_, beat) ->
                        beat.inspectors().remove(inspector) && beat.inspectors().isEmpty() ? null : beat);
    }

    long outstanding() {
        return inspectors().stream().mapToLong(Inspector::outstanding).sum();
    }

    private void walk() {
        while (goesOn()) {
            inspectors().forEach(Inspector::findStuck);
            LockSupport.parkNanos(Scheduler.TICK.toNanos());
        }
    }

    private synchronized boolean goesOn() {
        walking = !domains.isEmpty();
        return walking;
    }

    /** A copy, since an inspector calls this class while it holds its own lock. */
    private synchronized List<Inspector> inspectors() {
        return domains.values().stream()
                .flatMap(beat -> beat.inspectors().stream())
                .toList();
    }
}
