package dev.weft.debug;

import dev.weft.api.AddressVector;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.api.Progress;
import dev.weft.api.Threading;
import dev.weft.spi.Log;
import dev.weft.spi.Settings;
import dev.weft.spi.Site;
import dev.weft.spi.Tap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The hook on one endpoint. It has a lock of its own, because the gate of a one-thread domain does not keep out the second
 * thread that it is looking for, and so that the {@link Patrol} need not stop the program.
 */
final class Inspector implements Tap {
    /** A receive is often far longer than its message, and must not cost as much as a send of that length. */
    private static final long COMPARED_OF_RECEIVES = 64 << 10;

    private final Site site;
    private final Findings findings;
    private final Patrol patrol;
    private final @Nullable Callers callers;
    private final Outstanding outstanding;
    private final Fingerprint.Reader reader = new Fingerprint.Reader();
    private final Map<Integer, Post> byId = new HashMap<>();

    /** The peeks that have set a message aside, by context. */
    private final Map<Long, Post> claims = new HashMap<>();

    private Settings settings;
    private Options options;

    /** The context that the call under way cancels. */
    private @Nullable Long cancelled;

    Inspector(Site site, Findings findings, BusyMemory memory, Callers callers, Patrol patrol) {
        this.site = site;
        this.findings = findings;
        this.patrol = patrol;
        this.callers = site.offer().threading() == Threading.DOMAIN ? callers : null;
        outstanding = new Outstanding(memory);
        settings = site.settings();
        options = Options.of(settings);
    }

    @Override
    public synchronized void posting(
            int id, int flags, Object buffer, long offset, long length, long peer, long context) {
        begin(id, new Post(site.number(), flags, buffer, offset, length, peer, context));
    }

    @Override
    public synchronized void sending(
            int id, int flags, Object buffer, long offset, long length, long peer, long tag, long data, long context) {
        receiving(id, flags, buffer, offset, length, peer, tag, 0, context);
    }

    @Override
    public synchronized void receiving(
            int id,
            int flags,
            Object buffer,
            long offset,
            long length,
            long source,
            long tag,
            long ignore,
            long context) {
        Post post = new Post(site.number(), flags, buffer, offset, length, source, context);
        post.tag = tag;
        post.ignore = ignore;
        begin(id, post);
    }

    @Override
    public synchronized void returned(int id, int flags, boolean accepted) {
        if (callers != null) {
            callers.leave();
        }
        Post post = byId.get(id);
        if (post == null || post.stack != null) {
            return; // two threads at once can draw the same id
        }
        if (!accepted || post.ended || post.claims()) {
            byId.remove(id);
        }
        if (accepted) {
            accept(post);
        }
    }

    @Override
    public synchronized void cancelling(long context) {
        cancelled = context;
        if (callers != null) {
            callers.see(site.number(), options, CallStack::ofPost);
        }
    }

    @Override
    public synchronized void completed(
            int id,
            int flags,
            long length,
            long peer,
            long tag,
            long data,
            long context,
            @Nullable FabricException error) {
        boolean unmatched = error != null && error.code() == ErrorCode.CANCELLED && Objects.equals(cancelled, context);
        cancelled = null;
        if (callers != null) {
            callers.see(site.number(), options, CallStack::ofPoll);
        }
        Post post = byId.get(id);
        if (post == null) {
            return;
        } else if (post.has(Flags.MULTI_RECEIVE) && (flags & Flags.MULTI_RECEIVE) == 0) {
            post.delivered.addAndGet(length);
        } else if (post.stack == null) {
            post.ended = !post.claims() || error != null;
        } else {
            byId.remove(id);
            outstanding.remove(post);
            checkBuffer(post, error == null || unmatched ? length : post.length, error);
        }
    }

    @Override
    public synchronized void closing(FabricException cause) {
        cancelled = null;
        if (cause.code() != ErrorCode.CANCELLED) {
            return; // its provider has gone, which is not the program's doing
        }
        for (Post post : outstanding.oldestFirst()) {
            if (!post.isSilent()) {
                report(
                        Mistake.CLOSED,
                        post,
                        () -> "An endpoint was closed with an operation outstanding. "
                                + (post.has(Flags.RECEIVE)
                                        ? "Wait for its message, or cancel it if none is due."
                                        : "It may never take effect; wait for its completion first.")
                                + post);
            }
        }
    }

    @Override
    public synchronized void detached() {
        outstanding.oldestFirst().forEach(outstanding::remove);
        if (callers != null) {
            callers.leave();
        }
        patrol.discharge(site, this);
    }

    synchronized int outstanding() {
        return outstanding.size();
    }

    /** For the patrol. It touches no buffer. */
    synchronized void findStuck() {
        followSettings();
        String hint = site.offer().progress() == Progress.MANUAL
                ? " Under manual progress, both sides must keep polling."
                : "";
        for (Post post : outstanding.takeStuck(options)) {
            report(
                    Mistake.STUCK,
                    post,
                    () -> (post.claims() ? "A claimed message has not been received" : "An operation has not completed")
                            + " after " + options.stuckAfter().toMillis() + " ms." + hint + post);
        }
    }

    private void begin(int id, Post post) {
        cancelled = null;
        if (callers != null) {
            callers.enter(site.number(), options);
        }
        outstanding.findRivalsOf(post);
        Post displaced = byId.put(id, post);
        if (displaced != null) {
            outstanding.remove(displaced);
        }
    }

    /** The stack is still that of the post, and one that was refused or has ended does not pay for it. */
    private void accept(Post post) {
        findings.countOperation();
        Post claim = post.takesClaim() ? claims.remove(post.context) : null;
        if (claim != null) {
            outstanding.remove(claim);
        }
        if (post.ended && post.sameBytes == null && post.sameContext == null) {
            return;
        }
        post.stack = CallStack.ofPost();
        post.address = post.peer == AddressVector.ANY ? null : site.addressOf(post.peer);
        reportRivals(post);
        if (post.ended) {
            return;
        }
        outstanding.add(post);
        if (post.claims()) {
            claims.put(post.context, post);
        } else if (post.keepsBuffer()
                && !post.has(Flags.READ | Flags.MULTI_RECEIVE)
                && options.seeks(Mistake.CHANGED)) {
            long budget = Math.min(options.comparedBytes(), post.fills() ? COMPARED_OF_RECEIVES : Long.MAX_VALUE);
            post.fingerprint = Fingerprint.of(post, budget, reader);
        }
    }

    private void reportRivals(Post post) {
        Post sameBytes = post.sameBytes;
        Post sameContext = post.sameContext;
        post.sameBytes = null; // or each would keep its forerunner alive, without end
        post.sameContext = null;
        if (sameBytes != null) {
            post.contested = true;
            sameBytes.contested = true;
            report(
                    Mistake.REPOSTED,
                    post,
                    () -> "A buffer was posted again while in flight. Only sends and writes may share bytes." + post
                            + sameBytes);
        }
        if (sameContext != null) {
            report(
                    Mistake.CONTEXT,
                    post,
                    () ->
                            "A context was used again before its operation had completed, so the two cannot be told apart."
                                    + " Pass 0 if they need not be." + post + sameContext);
        }
    }

    /** @param filled how much of its buffer a receive may have written to */
    private void checkBuffer(Post post, long filled, @Nullable FabricException error) {
        if (post.keepsBuffer() && !post.isBufferAlive() && (error == null || error.code() != ErrorCode.CANCELLED)) {
            report(Mistake.FREED, post, () -> "A buffer's arena was closed while it was in flight." + post);
        } else if (post.fingerprint != null && !post.contested) {
            String place = post.fingerprint.changeFrom(post.fills() ? filled : 0, reader);
            if (place != null) {
                report(
                        Mistake.CHANGED,
                        post,
                        () -> "A buffer was changed while in flight, " + place
                                + ". It is the endpoint's until its operation completes." + post);
            }
        }
    }

    private void report(Mistake kind, Post post, Supplier<String> text) {
        if (options.seeks(kind)) {
            findings.add(kind, post.endpoint, post.stack(), text);
        }
    }

    private void followSettings() {
        Settings current = site.settings();
        if (!current.equals(settings)) {
            settings = current;
            try {
                options = Options.of(current);
            } catch (FabricException e) {
                Log.of(DebugHook.NAME, Log.Subsystem.CORE)
                        .log(System.Logger.Level.WARNING, "the debug hook keeps its settings: " + e.getMessage());
            }
        }
    }
}
