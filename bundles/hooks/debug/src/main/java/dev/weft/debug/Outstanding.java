package dev.weft.debug;

import dev.weft.api.Flags;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;

/** The operations of one endpoint that have outlasted their calls, and what they hold. Not thread-safe. */
final class Outstanding {
    private final BusyMemory memory;
    private final Contexts contexts = new Contexts();
    private final Set<Post> all = new LinkedHashSet<>();

    // Those that have not been called stuck, the oldest first.
    private final SequencedSet<Post> expectedSoon = new LinkedHashSet<>();
    private final SequencedSet<Post> standing = new LinkedHashSet<>();

    Outstanding(BusyMemory memory) {
        this.memory = memory;
    }

    /** Notes in a new post what it clashes with. An inject gives its bytes back at once, but still reads them. */
    void findRivalsOf(Post post) {
        boolean usesBuffer = post.length > 0 && !post.has(Flags.PEEK);
        post.sameBytes = usesBuffer ? memory.rivalOf(post) : null;
        post.sameContext = contexts.rivalOf(post);
    }

    void add(Post post) {
        all.add(post);
        queueOf(post).add(post);
        contexts.hold(post);
        if (post.keepsBuffer()) {
            memory.hold(post);
        }
    }

    void remove(Post post) {
        if (all.remove(post)) {
            queueOf(post).remove(post);
            contexts.release(post);
            memory.release(post);
        }
    }

    int size() {
        return all.size();
    }

    List<Post> oldestFirst() {
        return List.copyOf(all);
    }

    /** Those that are overdue, each of them only once. */
    List<Post> takeStuck(Options options) {
        List<Post> stuck = new ArrayList<>();
        long cutoff = System.nanoTime() - options.stuckAfter().toNanos();
        for (SequencedSet<Post> queue :
                options.checksStandingReceives() ? List.of(expectedSoon, standing) : List.of(expectedSoon)) {
            while (!queue.isEmpty() && queue.getFirst().postedAt - cutoff <= 0) {
                stuck.add(queue.removeFirst());
            }
        }
        return stuck;
    }

    private SequencedSet<Post> queueOf(Post post) {
        return post.isStanding() ? standing : expectedSoon;
    }
}
