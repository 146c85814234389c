package dev.weft.link;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.PeerPath;
import dev.weft.spi.Scheduler;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Picks the conduit that a link sends on: the best that is admitted. It dials the better ones, and one in reserve. */
final class Steering {
    /** A link that is over sooner needs no reserve. */
    private static final int RESERVE_TICKS = 5;

    private final Link link;
    private final Station station;
    private final Silence silence = new Silence();

    /** The best first. */
    private List<Candidate> candidates = List.of();

    private LinkAddress theirs;
    private @Nullable Conduit current;
    private PeerPath report;

    /** Why the last path was left, until another is taken. */
    private @Nullable String loss;

    private long patience;
    private long refusedTicks;
    private int age;
    private boolean due = true;

    Steering(Link link, Station station, long patience) {
        this.link = link;
        this.station = station;
        this.patience = patience;
        theirs = LinkAddress.parse(link.peer.address());
        report = new PeerPath(link.peer.address(), null, null, "no path has answered yet");
        pair();
    }

    @Nullable
    Conduit current() {
        return current;
    }

    PeerPath report() {
        return report;
    }

    /** Takes the peer's paths. */
    void learn(LinkAddress paths) {
        theirs = paths;
        pair();
    }

    /** Matches the peer's paths with this side's, after either have changed. */
    void pair() {
        List<Candidate> paired = new ArrayList<>();
        station.paths.pair(theirs, (path, remote) -> paired.add(candidateAt(path, remote)));
        candidates.stream().filter(each -> each.conduit != null).forEach(paired::add);
        paired.forEach(Candidate::hurry);
        rank(paired.stream().distinct().toList());
    }

    void admitted(Conduit conduit) {
        Candidate candidate = candidateAt(conduit.path, conduit.remote.address());
        candidate.admitted(conduit);
        rank(Stream.concat(candidates.stream(), Stream.of(candidate)).distinct().toList());
        patience = station.links.noteAlive(link.peer);
        refusedTicks = 0;
    }

    void lost(Conduit conduit, FabricException cause) {
        candidates.stream().filter(each -> conduit.equals(each.conduit)).forEach(each -> each.failed(cause));
        if (conduit.equals(current)) {
            leave(cause.getMessage());
        }
        reconsider();
    }

    void reconsider() {
        due = true;
        link.attendSoon();
    }

    void steer() {
        if (due) {
            due = false;
            dial();
            choose();
            if (refusedTicks >= patience && isRefused()) {
                giveUp();
            }
        }
    }

    void tick() {
        age = Math.min(age + 1, RESERVE_TICKS);
        candidates.forEach(Candidate::tick);
        refusedTicks += isRefused() ? 1 : 0;
        silence.tick(link, current, candidates);
        if (current != null) {
            current.path.keepAwake();
        }
        due = true;
    }

    void close(FabricException cause) {
        current = null;
        candidates.stream()
                .map(each -> each.conduit)
                .filter(Objects::nonNull)
                .toList()
                .forEach(conduit -> conduit.doom(cause));
        candidates = List.of(); // a message that is held keeps its link, which must not keep the providers
    }

    void reportLostMessages(FabricException cause) {
        announce(new PeerPath(link.peer.address(), null, null, cause.getMessage(), true));
    }

    private void rank(List<Candidate> all) {
        candidates = all.stream()
                .sorted(Comparator.comparingInt(each -> station.paths.rankOf(each.path)))
                .toList();
        reconsider();
    }

    private Candidate candidateAt(OpenPath path, Address remote) {
        return candidates.stream()
                .filter(each -> each.isAt(path, remote))
                .findFirst()
                .orElseGet(() -> new Candidate(path, remote));
    }

    private void dial() {
        boolean urgent = current == null || silence.isSuspect();
        int wanted = silence.isSuspect() ? candidates.size() : age < RESERVE_TICKS ? 1 : 2;
        for (int i = 0; i < candidates.size() && wanted > 0; i++) {
            Candidate candidate = candidates.get(i);
            candidate.dialIfDue(link, urgent);
            wanted -= candidate.isUsable() || candidate.isPromising() ? 1 : 0;
        }
    }

    private void choose() {
        if (current != null && !current.isUsable()) {
            leave("it has failed");
        }
        boolean hopeful = false;
        for (int i = 0; i < candidates.size(); i++) {
            Candidate candidate = candidates.get(i);
            if (candidate.isUsable()) {
                // The first messages wait a moment for a better path, rather than be sent twice.
                if (!hopeful || current != null || loss != null || report.provider() != null) {
                    take(requireNonNull(candidate.conduit));
                }
                return;
            }
            hopeful |= candidate.isPromising();
        }
        if (report.provider() != null && !hopeful) {
            announce(new PeerPath(link.peer.address(), null, null, requireNonNull(loss)));
        }
    }

    private void take(Conduit conduit) {
        if (!conduit.equals(current)) {
            String reason = loss != null
                    ? loss
                    : current != null ? "it is better than " + report.name() : "it is the best that answers";
            link.uncork();
            current = conduit;
            loss = null;
            silence.reset();
            conduit.path.keepAwake();
            link.restart(conduit);
            announce(new PeerPath(
                    link.peer.address(),
                    conduit.path.offer().provider(),
                    conduit.path.offer().domain(),
                    reason));
        }
    }

    private void leave(@Nullable String why) {
        loss = "left " + report.name() + ": " + why;
        current = null;
        silence.reset();
        link.restart(null);
    }

    private void announce(PeerPath path) {
        report = path;
        LinkProvider.LOG.log(Level.DEBUG, "the path to {0} is {1}: {2}", path.peer(), path.name(), path.reason());
        station.onChange.accept(path);
    }

    private boolean isRefused() {
        return current == null && candidates.stream().allMatch(each -> each.refusal != null);
    }

    private void giveUp() {
        String tried = candidates.isEmpty()
                ? "the two sides have no provider in common"
                : candidates.stream().map(Object::toString).collect(Collectors.joining("; "));
        link.end(new FabricException(
                ErrorCode.PEER_UNREACHABLE,
                "there was no path to " + link.peer + " for "
                        + Scheduler.TICK.multipliedBy(refusedTicks).toMillis() + " ms (" + tried + ")"));
    }
}
